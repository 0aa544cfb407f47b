"""Run any mapping on the JSON or CSV that it names, with no dblp stage."""

from itertools import chain
from pathlib import Path

from biblift.errors import UsageError, did_you_mean
from biblift.files.scratch import check_output
from biblift.mapping.loading import read_mapping
from biblift.mapping.running import Run
from biblift.mapping.runtime import is_iri
from biblift.mapping.yarrrml.document import bundled_file, bundled_files
from biblift.pipeline.options import DEFAULT_BASE
from biblift.writing.formats import choose_format
from biblift.writing.quads import write_quads


def run_mapping(
    mapping: Path,
    output: Path | None = None,
    *,
    base: str = DEFAULT_BASE,
    format: str | None = None,
) -> list[str]:
    """Write a mapping's graph to `output` or standard output. The result is its warnings."""
    chosen = choose_format(output, format)
    run = Run(read_mapping(mapping), _checked(base))
    files = run.files()
    if output is not None:
        check_output(output, [mapping, *files])
    if run.needs_quads and chosen in ("turtle", "ntriples"):
        if format or output:
            raise UsageError(
                f"{mapping}: names graphs, which {chosen} cannot hold; use --format nquads"
            )
        chosen = "nquads"
    if run.unsafe and chosen in ("turtle", "jsonld"):
        raise UsageError(f"{mapping}: rml:UnsafeIRI cannot be {chosen}; use --format nquads")
    write_quads(chain.from_iterable(run.lines()), output, chosen, run.prefixes())
    notes = (
        f"{count:,} × {cause}" + (f", first: {detail}" if (detail := run.examples[cause]) else "")
        for cause, count in run.notes.most_common()
    )
    return [*run.unmatched, *notes]


def as_rml(mapping: Path) -> str:
    """A mapping as standard RML."""
    from biblift.mapping.rml.writer import to_rml

    return to_rml(read_mapping(mapping))


def as_python(mapping: Path, *, base: str = DEFAULT_BASE) -> str:
    """The Python that a mapping compiles to. For a source, it is what an export runs."""
    from biblift.mapping.lifting import Source

    document = read_mapping(mapping)
    if not document.header.source:
        return Run(document, _checked(base)).listing()
    source = Source(document.header, lambda: document, bundled=False, base=base, extras=True)
    return source.compile().listing()


def bundled_names() -> list[str]:
    """The names of the bundled mappings and tables; a source's mapping has the source's."""
    return sorted({file: name for name, file in bundled_files().items()}.values())


def bundled_mapping(name: str) -> str:
    """The text of one of them."""
    if (file := bundled_file(name)) is None:
        hint = did_you_mean(name, bundled_names()) or f"; there are {', '.join(bundled_names())}"
        raise UsageError(f'no bundled mapping is called "{name}"{hint}')
    return file.read_text(encoding="utf-8")


def _checked(base: str) -> str:
    if not is_iri(base):
        raise UsageError(f'--base "{base}" is not an absolute IRI like {DEFAULT_BASE}')
    return base
