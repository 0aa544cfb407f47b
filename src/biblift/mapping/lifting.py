"""One source: its mapping, compiled when first needed, and applied to records."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from biblift.errors import UsageError
from biblift.files import MAPPINGS
from biblift.mapping.compiler.code import Program
from biblift.mapping.compiler.facts import FactsCompiler, Subjects, Trace
from biblift.mapping.compiler.usage import Usage, UsedPath
from biblift.mapping.functions.identifiers import url
from biblift.mapping.header import Header
from biblift.mapping.model import Constant, Document, json_origin, within_depth
from biblift.mapping.privacy import may_be_private, publishable
from biblift.mapping.runtime import Note, SeveralValuesError, pending
from biblift.rdf.terms import LIFT

_BUNDLED_PLACES = tuple(f"mappings/{file.name}:" for file in MAPPINGS.glob("*.yml"))


class Lifted(NamedTuple):
    """What a source's mapping makes of one record."""

    facts: Subjects
    version: str
    skipped: str | None
    """The record's type, if it is one that the source skips."""
    notes: list[Note]


def _make_publishable(facts: Subjects) -> None:
    """A user's mapping may state names and links as they come, without a cleaning function."""
    for node in facts.values():
        for key in ("lift:name", "lift:ownerName", "lift:text", "lift:landingPage"):
            if key in node and may_be_private(node[key]):
                public = url(node[key]) if key == "lift:landingPage" else publishable(node[key])
                node[key] = public
                if not public:
                    del node[key]


class Source:
    def __init__(
        self,
        header: Header,
        load: Callable[[], Document],
        *,
        bundled: bool,
        base: str,
        extras: bool,
        references: bool = False,
    ) -> None:
        self.name = header.source or ""
        self.header = header
        self.bundled = bundled
        self.wants_evidence = bundled or any(test.evidence for test in header.recognise)
        self._load = load
        self._base = base
        self._extras = extras
        self._references = references
        self._skip = header.skip

    def __repr__(self) -> str:
        return f"<source {self.name}>"

    def lift(self, record: dict[str, Any]) -> Lifted:
        notes: list[Note] = []
        pending.notes = notes
        try:
            facts, version, kind = self._usual(record)
        except SeveralValuesError:
            notes.clear()
            facts, version, kind = self._general(record)
        finally:
            pending.notes = None
        if not self.bundled:
            _make_publishable(facts)
        return Lifted(facts, version or "", kind if kind in self._skip else None, notes)

    def trace(self, record: dict[str, Any]) -> Trace:
        """The statements that make up the record's facts, each with the rule that made it."""
        trace: Trace = self._tracing(record)
        return trace

    @cached_property
    def paths(self) -> frozenset[str]:
        """The paths that the mapping reads, other than those of bundled files that it extends."""
        return frozenset(
            path
            for path, used in self._paths.items()
            if self.bundled or not used.place.startswith(_BUNDLED_PLACES)
        )

    @cached_property
    def keys(self) -> frozenset[str]:
        """Those of a record that the rules or the tests look at."""
        return frozenset(path[0] for path in self._key_paths)

    def unread_keys(self, record: dict[str, Any]) -> list[str]:
        """The keys with a value that no rule looks at, and that the header does not know."""
        keys = self.header.unused | self.keys
        return [key for key, value in record.items() if key not in keys and value is not None]

    def flattened_key(self, record: dict[str, Any]) -> str | None:
        """A key like "a.b" in a record whose objects were dissolved, as data frames do it."""
        if not self.wants_evidence:
            return None
        if any(type(record.get(path[0])) is dict for path in self._key_paths):
            return None
        flat = self._flat_keys
        return next((key for key, value in record.items() if key in flat and value), None)

    @cached_property
    def _key_paths(self) -> frozenset[tuple[str, ...]]:
        """The keys along each path, whatever the flags of the run."""
        compiler = FactsCompiler(
            self.document, self._base, extras=True, references=True, general=False
        )
        used = compiler.usage().used_paths().values()
        paths = [each.path for each in used]
        paths += [path for test in self.header.recognise for path in test.required]
        keys = (tuple(step.text for step in path if step.kind == "key") for path in paths)
        return frozenset(filter(None, keys))

    @cached_property
    def _flat_keys(self) -> frozenset[str]:
        return frozenset(
            separator.join(path[:end])
            for separator in "._"
            for path in self._key_paths
            for end in range(2, len(path) + 1)
        ).difference(path[0] for path in self._key_paths)

    def matched(self, record: dict[str, Any], paths: Iterable[str]) -> set[str]:
        """Those of the paths at which the record has a value."""
        return {path for path in paths if self._paths[path].matches(record)}

    def place_of(self, path: str) -> str:
        return self._paths[path].place

    def compile(self) -> Program:
        """The mapping as Python; this raises what is wrong with it."""
        with within_depth(self.document.name):
            return self._program

    @cached_property
    def document(self) -> Document:
        document = self._load().checked()
        predicates = [each.predicate.value for rule in document.rules for each in rule.statements]
        if Constant(LIFT + "id") not in predicates:
            raise UsageError(f"{document.name}: no rule states lift:id, which marks the work")
        for rule in document.rules:
            if rule.source.origin:
                json_origin(rule.source)
        return document

    @cached_property
    def usage(self) -> Usage:
        return self._compiler.usage()

    @cached_property
    def _paths(self) -> Mapping[str, UsedPath]:
        return self.usage.used_paths()

    @cached_property
    def _compiler(self) -> FactsCompiler:
        return self._compiled(general=False)

    @cached_property
    def _program(self) -> Program:
        return self._compiler.program()

    @cached_property
    def _usual(self) -> Callable[..., Any]:
        return self._program.run

    @cached_property
    def _general(self) -> Callable[..., Any]:
        return self._compiled(general=True).program().run

    @cached_property
    def _tracing(self) -> Callable[..., Any]:
        return self._compiled(general=True, tracing=True).program().run

    def _compiled(self, *, general: bool, tracing: bool = False) -> FactsCompiler:
        return FactsCompiler(
            self.document,
            self._base,
            extras=self._extras,
            references=self._references,
            general=general,
            tracing=tracing,
        )
