"""Fill the index from a dblp RDF file or SPARQL endpoint."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path

from pyoxigraph import Literal, Quad

from biblift.errors import DataError
from biblift.merging.dblp.index import KEYS_BY_IRI, IndexBuilder, Statement
from biblift.rdf.terms import literal, term_of, text_of, typed
from biblift.reading.rdf import quads


def is_endpoint(place: str) -> bool:
    return place.lower().startswith(("http://", "https://"))


def harvest(place: str, dois: Iterable[str], index: Path) -> None:
    """Keep in `index` what dblp, at `place`, says of the works with these DOIs."""
    with closing(IndexBuilder(index, dois)) as builder:
        if is_endpoint(place):
            from biblift.merging.dblp.endpoint import harvest_endpoint

            harvest_endpoint(place, builder)
        else:
            _harvest_file(Path(place), builder)
        builder.finish()


def _harvest_file(path: Path, builder: IndexBuilder) -> None:
    """Three passes, since statements come in any order and the file may be all of dblp."""
    doi = text_of(term_of("dblp:doi"))
    seen = 0

    def records() -> Iterator[tuple[str, str]]:
        nonlocal seen
        for quad in quads(path):
            if quad.predicate.value == doi:
                seen += 1
                yield str(quad.subject), _term(quad.object)

    builder.offer(records())
    if not seen:
        raise DataError(f"{path}: holds no dblp:doi statement, so nothing can be linked to it")
    if next(builder.records(), None) is None:
        return
    builder.add(_records_and_signatures(path, builder))
    builder.find_neighbours()
    builder.add(_about(path, builder.is_neighbour))


def _records_and_signatures(path: Path, builder: IndexBuilder) -> Iterator[Statement]:
    # A signature written as [ ... ] has another label in each pass, so it is taken in this one.
    for subject, run in groupby(quads(path), key=_subject):
        if builder.is_record(subject):
            yield from _kept(subject, run)
        elif subject[0] == "_":
            statements = list(_kept(subject, run))
            owners = (o for _, key, o in statements if key == "dblp:signaturePublication")
            if any(map(builder.is_record, owners)):
                yield from statements


def _about(path: Path, is_wanted: Callable[[str], bool]) -> Iterator[Statement]:
    for subject, run in groupby(quads(path), key=_subject):
        if is_wanted(subject):
            yield from _kept(subject, run)


def _subject(quad: Quad) -> str:
    return str(quad.subject)


def _kept(subject: str, run: Iterable[Quad]) -> Iterator[Statement]:
    for quad in run:
        if key := KEYS_BY_IRI.get(quad.predicate.value):
            yield subject, key, _term(quad.object)


def _term(value: object) -> str:
    if not isinstance(value, Literal):
        return str(value)
    return literal(value.value) if value.language else typed(value.value, value.datatype.value)
