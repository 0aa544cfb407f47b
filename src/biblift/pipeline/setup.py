"""What every task of a run needs: plain settings that travel, and the tools made from them."""

import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from biblift.describing.dataset import checked_dataset
from biblift.errors import UsageError, did_you_mean
from biblift.iris import checked_base
from biblift.mapping import registry
from biblift.mapping.sources import Sources
from biblift.merging.conventions import Conventions
from biblift.merging.correction_files import load_corrections
from biblift.merging.dblp.harvest import is_endpoint
from biblift.merging.merger import Merger
from biblift.merging.policy import load_policy
from biblift.merging.venues import VenueNames
from biblift.pipeline.options import KINDS, FilePath, Options, paths
from biblift.reading.yaml_file import load_yaml
from biblift.resolving.ror_data import check_ror_data
from biblift.resolving.scores import load_weights
from biblift.validation.checker import Checker
from biblift.writing.formats import syntax_of

_POLICIES = {"merge", "match", "conventions"}


class Target(NamedTuple):
    """The form in which the tasks write the graph."""

    format: str = "ntriples"
    graph: str | None = None
    shards: bool = False
    """Whether each part is a compressed document of its own."""


@dataclass(frozen=True)
class Setup:
    base: str
    mappings: tuple[Path, ...]
    shapes: tuple[Path, ...]
    corrections: tuple[Path, ...]
    link_dblp: str | None
    extras: bool
    target: Target
    match: frozenset[str] = frozenset()
    identities: Path | None = None
    ror_data: Path | None = None
    keep_iris: bool = False
    refresh_dblp: bool = False
    dataset: dict[str, str] = field(default_factory=dict)
    publishes: bool = True
    """Whether the graph's IRIs go out, so that the identities file must remember them."""
    bundled_shapes: bool = True
    keep_findings: bool = False
    functions: dict[str, Callable[..., Any]] = field(default_factory=registry.user_functions)
    folder: Path = Path()
    explaining: bool = False
    """Whether the stages give their reasons, and keep the tables that they have used."""
    run: str = field(default_factory=lambda: os.urandom(8).hex())
    """Tells this run from the others that a long-lived worker has served."""


def setup_of(options: Options, target: Target) -> Setup:
    def path(name: FilePath) -> Path:
        # The workers of a cluster have working folders of their own.
        return Path(name).absolute() if options.scheduler else Path(name)

    def files(names: FilePath | Sequence[FilePath] | None) -> tuple[Path, ...]:
        return tuple(map(path, paths(names)))

    if options.jobs is not None and options.jobs < 1:
        raise UsageError("--jobs takes 1 or more")
    if options.scheduler and not options.work_dir:
        raise UsageError("--scheduler needs --work-dir: a folder that all the workers can reach")
    dblp = os.fspath(options.link_dblp) if options.link_dblp else None
    if dblp and not is_endpoint(dblp) and not os.path.isfile(dblp):
        raise UsageError(f"{dblp}: --link-dblp takes an RDF file or the URL of a SPARQL endpoint")
    if options.keep_iris and not dblp:
        raise UsageError("--keep-iris needs --link-dblp")
    if options.refresh_dblp and not dblp:
        raise UsageError("--refresh-dblp needs --link-dblp")
    if options.ror_data and not os.path.isfile(options.ror_data):
        raise UsageError(f"{options.ror_data}: --ror-data takes a file, ROR's dump")
    if options.ror_data:
        check_ror_data(Path(options.ror_data))
    return Setup(
        base=checked_base(options.base),
        mappings=files(options.mappings),
        shapes=files(options.shapes),
        corrections=files(options.corrections),
        link_dblp=dblp if dblp is None or is_endpoint(dblp) else str(path(dblp)),
        extras=options.extras,
        target=target,
        match=_kinds(options.match),
        identities=path(options.identities) if options.identities else None,
        ror_data=path(options.ror_data) if options.ror_data else None,
        keep_iris=options.keep_iris,
        refresh_dblp=options.refresh_dblp,
        dataset=checked_dataset(options.dataset or {}),
    )


def _kinds(asked: str | Sequence[str]) -> frozenset[str]:
    text = asked if isinstance(asked, str) else ",".join(asked)
    kinds = frozenset(text.lower().replace(",", " ").split())
    if unknown := min(kinds - {"all", *KINDS}, default=None):
        hint = did_you_mean(unknown, KINDS) or f"; it takes all, or some of {','.join(KINDS)}"
        raise UsageError(f'--match does not know "{unknown}"{hint}')
    return frozenset(KINDS) if "all" in kinds else kinds


class Tools:
    """The user's and the bundled rules, loaded. Making them reports any fault in the rules."""

    def __init__(self, setup: Setup) -> None:
        registry.adopt(setup.functions)
        sections = {path: _sections(path) for path in setup.mappings}
        self.sources = Sources(
            [path for path, keys in sections.items() if not keys & _POLICIES],
            base=setup.base,
            extras=setup.extras,
            references="references" in setup.match,
        )
        self.policy = load_policy([path for path, keys in sections.items() if "merge" in keys])
        changed = [path for path, keys in sections.items() if "match" in keys]
        self.weights = load_weights(changed) if setup.match or changed else {}
        self.corrections = load_corrections(setup.corrections, setup.base)
        names = VenueNames([path for path, keys in sections.items() if "venues" in keys])
        conventions = Conventions(
            [path for path, keys in sections.items() if "conventions" in keys]
        )
        self.merger = Merger(self.policy, self.corrections, names, setup.keep_iris, conventions)
        self.checker = Checker(setup.shapes, bundled=setup.bundled_shapes)
        self.syntax = syntax_of(setup.target.format, graph=setup.target.graph)


def _sections(path: Path) -> set[str]:
    """The top-level keys of a file that --mapping names; none if it is RML or broken."""
    try:
        document = load_yaml(path)
    except UsageError:
        return set()
    keys = set(document) if isinstance(document, dict) else set()
    if keys & _POLICIES and (others := keys - {*_POLICIES, "venues", "version"}):
        section = max(keys & _POLICIES)
        raise UsageError(f"{path}: {section} needs a file of its own, without {min(others)}")
    return keys


_thread = threading.local()


def tools_of(setup: Setup) -> Tools:
    """The tools of a run. They keep state, so each thread of each process has its own."""
    if getattr(_thread, "run", None) != setup.run:
        _thread.tools, _thread.run = Tools(setup), setup.run
    tools: Tools = _thread.tools
    return tools
