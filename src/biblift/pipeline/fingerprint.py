"""What must be unchanged for a run to resume."""

import os
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from biblift.errors import UsageError
from biblift.files import MAPPINGS, ONTOLOGY, SHAPES
from biblift.merging.dblp.harvest import is_endpoint
from biblift.reading.yaml_file import load_yaml
from biblift.running.setup import Setup

_PACKAGE = Path(__file__).resolve().parent.parent


def fingerprint(
    inputs: Sequence[str | Path | Mapping[str, object]],
    setup: Setup,
    ignore: Sequence[Path],
    *,
    rdf: bool,
) -> str:
    """A digest of the options, and of the size and time of every file that the run depends on."""
    digest = sha256(repr((setup.base, setup.extras, setup.link_dblp, setup.target, rdf)).encode())
    digest.update(repr((setup.bundled_shapes, setup.keep_findings, list(setup.functions))).encode())
    dblp = [setup.link_dblp] if setup.link_dblp and not is_endpoint(setup.link_dblp) else []
    digest.update(
        repr(
            (
                sorted(setup.match),
                setup.keep_iris,
                setup.refresh_dblp,
                bool(setup.identities),
                setup.publishes,
                setup.reports,
                setup.dataset,
            )
        ).encode()
    )
    kept = [each for each in (setup.identities, setup.ror_data) if each and each.exists()]
    code = [getattr(each, "__code__", None) for each in setup.functions.values()]
    groups = (
        inputs,
        _with_included(setup.mappings),
        setup.shapes,
        setup.corrections,
        kept,
        dblp,
        (_PACKAGE, MAPPINGS, ONTOLOGY, SHAPES, *(each.co_filename for each in code if each)),
    )
    ignored = {path.resolve() for path in ignore}
    for group in groups:
        digest.update(b"\n")
        for item in group:
            for mark in _marks(item, ignored):
                digest.update(repr(mark).encode(errors="backslashreplace"))
    return digest.hexdigest()[:20]


def _with_included(mappings: Sequence[Path]) -> list[Path]:
    files = list(mappings)
    for file in files:
        try:
            names = load_yaml(file)["biblift"]["include"] or []
        except (UsageError, LookupError, TypeError):
            continue  # RML, a table, or a mapping that includes nothing
        for name in [names] if isinstance(names, str) else names:
            included = (file.parent / name).resolve()
            if included.is_file() and included not in files:
                files.append(included)
    return files


def _marks(item: str | Path | Mapping[str, object], ignored: set[Path]) -> Iterator[object]:
    if isinstance(item, Mapping):
        yield item
    elif os.path.isfile(item):
        status = os.stat(item)
        # The change time shows what the other hides: a copy that keeps its date, a new permission.
        times = status.st_mtime_ns, status.st_ctime_ns
        yield str(item), os.path.realpath(item), status.st_size, times
    elif os.path.isdir(item):
        for entry in sorted(Path(item).iterdir()):
            ours = entry.name.startswith((".biblift-", "__pycache__")) or entry.resolve() in ignored
            loops = entry.is_symlink() and Path(item).resolve().is_relative_to(entry.resolve())
            if not ours and not loops and entry.exists():
                yield from _marks(entry, ignored)
    else:
        # Standard input or a pipe: nothing tells whether it will hold the same again.
        yield os.urandom(16)
