"""Query: SPARQL over records, RDF files, a store or a remote endpoint."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import Literal, NamedNode

from biblift.errors import UsageError
from biblift.files.scratch import scratch_folder
from biblift.pipeline.options import FilePath, Inputs, Options
from biblift.querying import local
from biblift.querying.formats import value_of
from biblift.querying.preparing import Value, bind, resolve
from biblift.querying.tokens import GRAPH_FORMS, form_of
from biblift.rdf.nodes import graph_named
from biblift.workers import check_timeout

if TYPE_CHECKING:
    import pandas
    import rdflib.query


@dataclass(frozen=True, kw_only=True)
class Target:
    """Where a query runs, and within which limits."""

    inputs: Inputs | None
    store: FilePath | None
    endpoint: str | None
    graph: str | None = None
    timeout: float | None
    allow_service: bool
    options: Options

    def __post_init__(self) -> None:
        if sum(each is not None for each in (self.inputs, self.store, self.endpoint)) != 1:
            raise UsageError("say what to query: either input files, or --store, or --endpoint")
        if self.graph is not None:
            if self.endpoint is None:
                raise UsageError("--graph needs --endpoint; a store has only the default graph")
            graph_named(self.graph)
        if self.timeout is not None:
            check_timeout(self.timeout)


def query(
    query: FilePath,
    inputs: Inputs | None = None,
    *,
    store: FilePath | None = None,
    endpoint: str | None = None,
    graph: str | None = None,
    parameters: Mapping[str, object] | None = None,
    timeout: float | None = None,
    allow_service: bool = False,
    options: Options | None = None,
) -> "rdflib.query.Result":
    """Answer a query, given as its text, a file or the name of a bundled query.

    It runs over exactly one of `inputs`, `store` and `endpoint`; `graph` names a graph of the
    endpoint. A parameter's value is text, a number, an rdflib term, or a list of those.
    The result is as from rdflib's `Graph.query`.
    """
    from biblift.querying.results import read_result

    target = Target(
        inputs=inputs,
        store=store,
        endpoint=endpoint,
        graph=graph,
        timeout=timeout,
        allow_service=allow_service,
        options=options or Options(),
    )
    values = {name: _values(name, given) for name, given in (parameters or {}).items()}
    text, name = prepare(query, values)
    form = form_of(text)
    with answered(text, name, "ntriples" if form in GRAPH_FORMS else "tsv", target) as answer:
        return read_result(answer, form)


def to_frame(result: "rdflib.query.Result") -> "pandas.DataFrame":
    """The rows of a SELECT, with numbers and years as numbers and all else as plain text."""
    try:
        import pandas
    except ImportError:
        raise UsageError("to_frame needs pandas: pip install 'biblift[pandas]'") from None
    if getattr(result, "type", None) != "SELECT":
        raise UsageError("to_frame takes what biblift.query gives for a SELECT")
    rows = result.bindings
    columns = {str(name): [_native(row.get(name)) for row in rows] for name in result.vars or ()}
    # pandas.array keeps whole numbers whole where some are missing.
    return pandas.DataFrame({name: pandas.array(cells) for name, cells in columns.items()})


def _native(term: object) -> object:
    datatype = getattr(term, "datatype", None)
    return None if term is None else value_of(str(term), str(datatype)) if datatype else str(term)


def prepare(query: FilePath, values: Mapping[str, Sequence[Value]]) -> tuple[str, str]:
    """A query's text with its parameters bound, and the name that messages call it by."""
    text, name = resolve(query)
    return bind(text, name, values), name


@contextmanager
def answered(
    text: str, name: str, format: str, target: Target, tell: Callable[[str], None] | None = None
) -> Iterator[Path]:
    """A temporary file with the whole answer. `tell` is given the summary and any notes."""
    asked = local.Query(text, name, target.allow_service)
    with scratch_folder() as scratch:
        output = scratch / "answer"
        answer = partial(local.answer_to_file, query=asked, format=format, output=output)
        if target.endpoint is not None:
            from biblift.querying import remote

            place = remote.Remote(target.endpoint, target.graph, target.options.base)
            notes = remote.answer_to_file(place, text, format, output, target.timeout)
        elif target.store is not None:
            notes = answer(Path(target.store), timeout=target.timeout)
        else:
            from biblift.api.graph import assembled

            assert target.inputs is not None
            local.check(asked, target.options.base)  # Before the graph is built, not after.
            with assembled(target.inputs, target.options, publishes=False, keeps=True) as graph:
                if tell and graph.report.read:
                    tell(graph.report.summary())
                source = (
                    graph.build.store(target.options.progress)
                    if graph.build.kept
                    else local.Files(graph.files, graph.base)
                )
                notes = answer(source, timeout=target.timeout)
        yield output
    if tell:
        for note in notes:
            tell(f"{name}: note: {note}")


def _values(name: str, given: object) -> list[Value]:
    import rdflib

    try:
        match given:
            case list() | tuple() | set():
                return [value for each in given for value in _values(name, each)]
            case rdflib.URIRef():
                return [NamedNode(str(given))]
            case rdflib.Literal():
                datatype = NamedNode(str(given.datatype)) if given.datatype else None
                return [Literal(str(given), datatype=datatype, language=given.language)]
            case str() | int() | float():
                return [given]
    except ValueError as error:
        raise UsageError(f'the parameter "{name}" is not a valid term: {error}') from None
    raise UsageError(f'the parameter "{name}" must be text, a number or an rdflib term')
