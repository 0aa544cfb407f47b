"""What every task of a run needs: plain settings that travel, and the tools made from them."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from biblift.errors import UsageError
from biblift.mapping import registry
from biblift.mapping.sources import Sources
from biblift.matching.verdicts import Verdicts
from biblift.matching.weights import load_weights
from biblift.merging.conventions import Conventions
from biblift.merging.correction_files import load_corrections
from biblift.merging.corrections import Named
from biblift.merging.merger import Merger
from biblift.merging.policy import load_policy
from biblift.merging.venues import VenueNames
from biblift.reading.yaml_file import load_yaml
from biblift.validation.checker import Checker
from biblift.writing.packed import PACKED
from biblift.writing.parts import Target

_POLICIES = {"merge", "match", "conventions"}


class Reuse(NamedTuple):
    rules: str
    """The digest of all that decides a graph, but for its inputs."""
    earlier: Path | None
    """The folder of an earlier run."""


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
    reports: bool = False
    """Whether a report is written, which needs every join, doubt and conflict in memory."""
    explains: bool = False
    """Whether the tables that `explain` reads outlast the build."""
    bundled_shapes: bool = True
    keep_findings: bool = False
    functions: dict[str, Callable[..., Any]] = field(default_factory=registry.user_functions)
    reuse: Reuse | None = None
    folder: Path = Path()
    run: str = field(default_factory=lambda: os.urandom(8).hex())
    """Tells this run from the others that a long-lived worker has served."""

    @property
    def is_kept(self) -> bool:
        """Whether this is a project's build, which later commands use and compare."""
        return self.target.format == PACKED


class Tools:
    """The user's and the bundled rules, loaded. Making them reports any fault in the rules."""

    def __init__(self, setup: Setup) -> None:
        registry.adopt(setup.functions)
        sections = {path: _sections(path) for path in setup.mappings}
        self.corrections = load_corrections(setup.corrections, setup.base)
        self._verdicts: dict[str, Verdicts] = {}
        self.memo: dict[object, Any] = {}
        """What a task has worked out for the later ones of its thread."""
        self.reads_references = "references" in (*setup.match, *self.corrections.by_kind)
        self.sources = Sources(
            [path for path, keys in sections.items() if not keys & _POLICIES],
            base=setup.base,
            extras=setup.extras,
            references=self.reads_references,
        )
        self.policy = load_policy([path for path, keys in sections.items() if "merge" in keys])
        self.weights = load_weights([path for path, keys in sections.items() if "match" in keys])
        names = VenueNames([path for path, keys in sections.items() if "venues" in keys])
        conventions = Conventions(
            [path for path, keys in sections.items() if "conventions" in keys]
        )
        self.merger = Merger(self.policy, self.corrections, names, setup.keep_iris, conventions)
        self.checker = Checker(setup.shapes, bundled=setup.bundled_shapes)

    def verdicts(self, kind: str, handle: Callable[[Named], str] = attrgetter("text")) -> Verdicts:
        """The user's on one kind, indexed once for all tasks."""
        if kind not in self._verdicts:
            self._verdicts[kind] = Verdicts(self.corrections.verdicts(kind), handle)
        return self._verdicts[kind]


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
