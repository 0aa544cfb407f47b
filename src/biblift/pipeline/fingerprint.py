"""What must be unchanged for a run to resume, or for a kept build to be used."""

import os
import sys
import sysconfig
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import biblift
from biblift.errors import UsageError
from biblift.files import MAPPINGS, ONTOLOGY, SHAPES
from biblift.merging.dblp.harvest import is_endpoint
from biblift.reading.folders import entries_of, mark_of
from biblift.reading.streams import stamp_of
from biblift.reading.yaml_file import load_yaml
from biblift.running.setup import Setup


def fingerprint(
    inputs: Sequence[str | Path | Mapping[str, object]],
    setup: Setup,
    ignore: Collection[Path],
    *,
    rdf: bool,
) -> str:
    """A digest of the settings, and of the size and times of every file that the run reads."""
    identities = [each for each in [setup.identities] if each and each.exists()]
    remembers = bool(setup.identities), setup.publishes
    return digest(rules_of(setup), rdf, remembers, marks(identities), marks(inputs, ignore))


def rules_of(setup: Setup) -> str:
    """A digest of all that decides a graph, but for the inputs and the identities file."""
    dblp = setup.link_dblp if setup.link_dblp and not is_endpoint(setup.link_dblp) else None
    files = (setup.shapes, setup.corrections, [setup.ror_data], [dblp and Path(dblp)])
    return digest(
        rules_of_reading(setup),
        (setup.target, sorted(setup.match), setup.dataset, setup.reports),
        (setup.link_dblp, setup.keep_iris, setup.refresh_dblp),
        (setup.bundled_shapes, setup.keep_findings),
        [marks(filter(None, group)) for group in files],
    )


def rules_of_reading(setup: Setup) -> str:
    """A digest of biblift itself, and of what else decides how a record is mapped."""
    code = [getattr(each, "__code__", None) for each in setup.functions.values()]
    files = [*_with_related(setup.mappings), *(Path(each.co_filename) for each in code if each)]
    return digest(_program(), setup.base, setup.extras, list(setup.functions), marks(files))


def digest(*values: object) -> str:
    return sha256(ascii(values).encode()).hexdigest()[:20]


def marks(
    items: Iterable[str | Path | Mapping[str, object]], ignore: Collection[Path] = ()
) -> list[object]:
    """What tells the state of files, folders and records."""
    return [
        item if isinstance(item, Mapping) else [*map(mark_of, entries_of(Path(item), ignore))]
        for item in items
    ]


def _program() -> object:
    """To install or upgrade any library changes the folder of the libraries."""
    libraries = None
    with suppress(OSError):
        libraries = os.stat(sysconfig.get_path("purelib")).st_mtime_ns
    folders = Path(biblift.__file__).parent, MAPPINGS, ONTOLOGY, SHAPES
    return biblift.__version__, sys.version, libraries, [sorted(_stamps(each)) for each in folders]


def _stamps(folder: str | Path) -> Iterator[tuple[str, tuple[int, ...]]]:
    for entry in os.scandir(folder):
        if not entry.is_dir():
            yield entry.path, stamp_of(os.fsencode(entry.path))
        elif entry.name != "__pycache__":
            yield from _stamps(entry.path)


def _with_related(mappings: Sequence[Path]) -> list[Path]:
    """Also the files that they include or extend."""
    files = list(mappings)
    for file in files:
        for name in _related_names(file):
            related = Path(os.path.realpath(file.parent / name.replace("\0", "")))
            if related.is_file() and related not in files:
                files.append(related)
    return files


def _related_names(file: Path) -> Iterator[str]:
    # It may be RML, a table, or a mapping with a fault that loading it will tell.
    with suppress(UsageError, AttributeError, TypeError):
        document = load_yaml(file)
        for names in (document.get("extends"), (document.get("biblift") or {}).get("include")):
            yield from [names] if isinstance(names, str) else map(str, names or ())
