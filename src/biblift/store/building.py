"""Building a store, in bounded memory and beside the one that it replaces."""

import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import accumulate
from pathlib import Path

from pyoxigraph import NamedNode, QuerySolutions, RdfFormat, Store, parse

from biblift import workers
from biblift.errors import DataError, ServiceError
from biblift.progress import Progress
from biblift.rdf.terms import PREFIXES
from biblift.store import layout, pairs
from biblift.store.cataloguing import begin_catalogue, finish_catalogue
from biblift.store.changing import mark_changeable
from biblift.store.snapshot import CATALOGUE, GRAPH, PAIRS, Snapshot, Summary, summarise

CHUNK_BYTES = 40 * 2**20
"""Oxigraph keeps all that one call loads in memory, at about six times its size. Smaller chunks
cost time, as the store is compacted after every few."""

_MOST_THREADS = 4
_BLANK = re.compile(rb"_:(?<![^\s>(]_:)")
_MINTED = re.compile(r"(.+?)rec/[a-z0-9-]+/")


def build_store(
    files: Sequence[Path],
    folder: Path,
    base: str,
    *,
    guess_base: bool = False,
    checked: bool = True,
    changeable: bool = False,
    progress: Progress | None = None,
) -> Summary:
    """Replace the store in `folder` by the triples of N-Triples files.

    Files that are not `checked` give a DataError, which names no place, if they have a syntax
    error, a triple term or no triple.
    With `guess_base`, the base is the one that the publications were named under, if they tell.
    A `changeable` store keeps what `changing.change_store` needs.
    """
    # The last tenth stands for compacting and indexing.
    total = 1.1 * sum(file.stat().st_size for file in files) + 1

    def tell(done: float) -> None:
        if progress:
            progress("Loading", done, total)

    try:
        with layout.drafting(folder) as draft:
            summary, guess = workers.call(
                partial(_fill, files, draft, CHUNK_BYTES, checked, changeable), on_step=tell
            )
            with layout.publishing(draft, folder, (guess_base and guess) or base) as publish:
                publish()
    except (OSError, ServiceError) as error:
        raise layout.unwritable(folder, error) from error
    tell(total)
    return summary


def make_missing_catalogue(folder: Path, scratch: Path) -> None:
    """In a worker: make the catalogue for a store of an older format, in the folder `scratch`."""
    snapshot, draft = Snapshot(folder, scratch), scratch / "draft"
    if not snapshot.catalogue_file.exists():
        try:
            with closing(begin_catalogue(draft)) as catalogue:
                for chunk in pairs.chunks_of(snapshot.graph):
                    pairs.add_chunk(catalogue, chunk)
                pairs.add_patterns(catalogue, snapshot.graph)
                finish_catalogue(catalogue)
            draft.rename(snapshot.catalogue_file)
        except (OSError, sqlite3.Error) as error:
            raise ServiceError(f"{scratch}: cannot write here: {error}") from error


def load_files(
    graph: Store,
    files: Sequence[Path],
    chunk_bytes: int = CHUNK_BYTES,
    checked: bool = True,
    meanwhile: Callable[[bytes], None] = lambda _chunk: None,
) -> None:
    """In a worker: add N-Triples files, whose blank nodes are already distinct.

    `meanwhile` is given each chunk while another thread loads it.
    """
    threads = min(workers.cores(), _MOST_THREADS)
    with ThreadPoolExecutor(threads) as executor:

        def start(chunk: bytes) -> Future[int]:
            loading = executor.submit(_load_chunk, graph, chunk, checked)
            meanwhile(chunk)
            return loading

        loads = map(start, _chunks(files, chunk_bytes))
        for done in accumulate(workers.in_order(loads, threads)):
            workers.report_step(done)


def _load_chunk(graph: Store, chunk: bytes, checked: bool) -> int:
    if not checked and b"<<(" in chunk:  # Nested deeply enough, they crash the parser.
        raise DataError("the input may have triple terms")
    # bulk_load would give a blank node's label a new node in each chunk.
    if _BLANK.search(chunk):
        graph.bulk_extend(parse(chunk, RdfFormat.N_TRIPLES, lenient=checked))
    else:
        graph.bulk_load(chunk, RdfFormat.N_TRIPLES, lenient=checked)
    return len(chunk)


def _fill(
    files: Sequence[Path], draft: Path, chunk_bytes: int, checked: bool, changeable: bool
) -> tuple[Summary, str | None]:
    try:
        graph = Store(draft / GRAPH)
        kept = draft / PAIRS if changeable else None
        with closing(begin_catalogue(draft / CATALOGUE, kept)) as catalogue:
            load_files(graph, files, chunk_bytes, checked, partial(pairs.add_chunk, catalogue))
            if not checked and next(iter(graph), None) is None:
                raise DataError("the input holds no triples")
            with ThreadPoolExecutor(1) as beside:
                compacting = beside.submit(graph.optimize)  # Makes queries three times as fast.
                pairs.add_patterns(catalogue, graph)
                finish_catalogue(catalogue)
            compacting.result()
        summary = summarise(graph)
        summary.save(draft)
        if changeable:
            mark_changeable(draft)
        graph.flush()
        return summary, _base_of(graph)
    except SyntaxError as error:
        raise DataError(f"the input is not N-Triples: {error}") from error
    except (OSError, RuntimeError, sqlite3.Error) as error:
        raise ServiceError(getattr(error, "strerror", None) or str(error)) from error


def _chunks(files: Sequence[Path], size: int) -> Iterator[bytes]:
    """Runs of whole lines. Many small files make one, since each load has a fixed cost."""
    parts: list[bytes] = []
    room = size
    for file in files:
        with file.open("rb") as stream:
            while block := stream.read(room):
                parts += block, stream.readline(), b"\n"
                room -= len(block)
                if not room:
                    chunk, parts, room = b"".join(parts), [], size
                    yield chunk
    if parts:
        yield b"".join(parts)


def _base_of(graph: Store) -> str | None:
    # A signature stays under the base even when its publication has dblp's IRI.
    for kind in ("Signature", "Publication"):
        rows = graph.query(f"SELECT ?s {{ ?s a dblp:{kind} }} LIMIT 1", prefixes=PREFIXES)
        assert isinstance(rows, QuerySolutions)
        for (subject,) in rows:
            if isinstance(subject, NamedNode) and (match := _MINTED.match(subject.value)):
                return match[1]
    return None
