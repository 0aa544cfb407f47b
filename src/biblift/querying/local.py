"""Running a query on Oxigraph. It cannot be interrupted, so all of this happens in a worker."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Store

from biblift import workers
from biblift.errors import ServiceError, UsageError
from biblift.querying.formats import Answer
from biblift.querying.hints import notes_on
from biblift.querying.names import respelt
from biblift.querying.saved import SavedAnswer
from biblift.querying.syntax import check_start, fails_on_any_graph, refuse_service, syntax_error
from biblift.querying.tokens import PREDECLARED, form_of
from biblift.querying.years import with_years_as_numbers
from biblift.store.snapshot import Snapshot

CRASH_CAUSES = "the query needs too much memory, or is nested too deeply"

_IN_MEMORY_BYTES = 64 * 2**20

T = TypeVar("T")


@dataclass(frozen=True)
class Query:
    text: str
    name: str = "query"
    """What messages call it."""
    allow_service: bool = False
    default_graphs: Sequence[str] = ()
    named_graphs: Sequence[str] = ()
    flags: bool = True
    """Whether messages may name flags, which a site's visitor cannot give."""


@dataclass(frozen=True)
class Files:
    """N-Triples files, to be loaded for one query."""

    paths: Sequence[Path]
    base: str


@contextmanager
def evaluated(graph: Store, base: str, query: Query) -> Iterator[Answer]:
    """The answer to a query. It is lazy: read it inside the block, where faults are translated."""
    dataset = query.default_graphs or query.named_graphs
    default: list[NamedNode | BlankNode | DefaultGraph] = [*_graphs(query.default_graphs)]

    def run(text: str) -> Answer:
        if not query.allow_service:
            refuse_service(text, query.name, base, query.flags)
        return graph.query(
            text,
            base_iri=base,
            prefixes={k: v for k, v in PREDECLARED.items() if f"{k}:" in text},
            default_graph=default if dataset else None,
            named_graphs=_graphs(query.named_graphs) if dataset else None,
        )

    def as_meant() -> Answer:
        # A mistake is told of in the user's own text.
        with suppress(SyntaxError, UsageError):
            meant = with_years_as_numbers(query.text, lambda asked: bool(run(asked)))
            if meant != query.text:
                return run(meant)
        return run(query.text)

    try:
        try:
            answer = as_meant()
        except SyntaxError:
            form_of(query.text)  # An update is no mistake of syntax, and is refused as such.
            raise syntax_error(query.text, query.name, base) from None
        yield answer
    except (RuntimeError, OSError, SyntaxError) as error:
        if isinstance(error, RuntimeError) and fails_on_any_graph(query.text, base):
            raise UsageError(f"{query.name}: {error}") from None
        raise ServiceError(f"{query.name}: failed: {error}") from None


def _graphs(iris: Sequence[str]) -> list[NamedNode | BlankNode]:
    try:
        return [NamedNode(iri) for iri in iris]
    except ValueError as error:
        raise UsageError(f"a graph's name must be an absolute IRI: {error}") from None


def check(query: Query, base: str) -> None:
    """Raise if a query has a plain syntax error, without running it."""
    _in_worker(partial(_check, query, base), query, None)


def answer_to_file(
    source: Path | Files, query: Query, format: str, output: Path, timeout: float | None
) -> list[str]:
    """Write the answer from a store or from files into a scratch folder, and give notes on it."""
    return _in_worker(partial(_answer, source, query, format, output), query, timeout)


def _in_worker(task: Callable[[], T], query: Query, timeout: float | None) -> T:
    try:
        return workers.call(task, timeout=timeout)
    except workers.WorkerDiedError as error:
        raise ServiceError(f"{query.name}: {error}; perhaps {CRASH_CAUSES}") from None


def _check(query: Query, base: str) -> None:
    try:
        NamedNode(base)
    except ValueError as error:
        raise UsageError(f"--base {base}: {error}") from None
    check_start(query.text, query.name, base)


def _answer(source: Path | Files, query: Query, format: str, output: Path) -> list[str]:
    try:
        if isinstance(source, Path):
            snapshot = Snapshot(source)
            graph, base = snapshot.graph, snapshot.base
        else:
            graph, base = _loaded(source.paths, output.with_name("graph")), source.base
        text, respellings = respelt(query.text, graph)
        with evaluated(graph, base, replace(query, text=text)) as answer:
            saved = SavedAnswer(answer, text, format, output)
        saved.write(base, lambda _iris: graph)
        return respellings + notes_on(text, graph, base, empty=saved.is_empty())
    except OSError as error:
        raise ServiceError(f"{output.parent.parent}: cannot write here: {error}") from error


def _loaded(files: Sequence[Path], spill: Path) -> Store:
    from biblift.store.building import load_files

    small = sum(file.stat().st_size for file in files) <= _IN_MEMORY_BYTES
    graph = Store(None if small else spill)
    load_files(graph, files)
    return graph
