"""Fill the index from an RDF file, in passes: it may be all of dblp, in any order."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path

from pyoxigraph import Literal, Quad, RdfFormat, parse

from biblift.errors import DataError
from biblift.merging.dblp.cache import IndexBuilder
from biblift.merging.dblp.index import (
    FURTHER_LINKS,
    KEYS_BY_IRI,
    PLACE_NAMES,
    Statement,
    doi_of,
)
from biblift.rdf.terms import literal, term_of, text_of, typed
from biblift.reading.rdf import blocks_of_lines, quads
from biblift.reading.streams import UnreadableError

_DOI, _TITLE = (text_of(term_of(key)) for key in ("dblp:doi", "dblp:title"))
_RECORDS_AT_ONCE = 10_000
_ESCAPE = re.compile(rb"\\(?:u00|U000000)[2-7].*")
"""An escaped ASCII character may hide a property."""
_PLAIN_LINES = re.compile(
    rb"(?>(?><[^>]*+>|_:[^ ]++) <.*+(?:(?<=\.)|(?<=\.\r))(?:\n|\Z)|#.*+\n?|\r?\n)*+"
)
_RUNS = re.compile(r"(([^ \n]*+).*+\n?(?>\2 .*+\n?)*+)")
"""The lines in a row that have one subject, and that subject."""


def harvest_dump(path: Path, builder: IndexBuilder) -> None:
    for _ in builder.rounds():
        builder.expect()
        # A nightly job's new works are mostly newer than the file, and then it is not read.
        if builder.has_list() and not builder.lists_wanted():
            continue
        try:
            _sift_lines(path, builder)
        except (SyntaxError, UnicodeDecodeError, UnreadableError, MemoryError):
            # It is another syntax or encoding, or it is damaged; the general reader tells which.
            _parse_whole(path, builder)


def _sift_lines(path: Path, builder: IndexBuilder) -> None:
    """N-Triples as dblp writes them. Only the lines that matter are parsed."""
    # One pattern for all is slower.
    marks = [_ESCAPE, *(re.compile(re.escape(f"{iri}>".encode())) for iri in _finders(builder))]

    def finding_lines() -> Iterator[Quad]:
        for block in blocks_of_lines(path):
            if not _PLAIN_LINES.fullmatch(block) or b"<<(" in block:
                raise UnreadableError("is not plain N-Triples")
            lines = {
                block[block.rfind(b"\n", 0, at) + 1 : block.find(b"\n", at) + 1 or None]
                for mark in marks
                for at in map(re.Match.start, mark.finditer(block))
            }
            yield from parse(b"\n".join(lines), RdfFormat.N_TRIPLES)

    def about_pending() -> Iterator[Statement]:
        for block in blocks_of_lines(path):
            runs = _RUNS.findall(block.decode())
            subjects = [_unescaped(subject) for _, subject in runs]
            if pending := builder.pending_among(subjects):
                pairs = zip(subjects, runs, strict=True)
                lines = "".join(run for subject, (run, _) in pairs if subject in pending)
                yield from _kept(parse(lines, RdfFormat.N_TRIPLES))

    if _find_records(path, finding_lines(), builder):
        builder.add(about_pending())
        _add_neighbours(builder, about_pending)


def _unescaped(subject: str) -> str:
    if "\\" not in subject or subject[0] != "<":
        return subject
    return _subject(next(parse(f"{subject} <a:p> <a:o> .", RdfFormat.N_TRIPLES)))


def _parse_whole(path: Path, builder: IndexBuilder) -> None:
    def about_pending() -> Iterator[Statement]:
        for subject, run in groupby(quads(path), key=_subject):
            if builder.is_pending(subject):
                yield from _kept(run)
            elif subject[0] == "_":
                # A location's label, like a signature's, may hold for one pass only.
                places = (
                    each for each in run if KEYS_BY_IRI.get(each.predicate.value) in PLACE_NAMES
                )
                yield from _kept(places)

    if _find_records(path, quads(path), builder):
        builder.add(_records_and_signatures(path, builder))
        _add_neighbours(builder, about_pending)


def _finders(builder: IndexBuilder) -> tuple[str, ...]:
    """The properties by which the round's records are found."""
    return (_DOI, _TITLE) if builder.wants_titles() else (_DOI,)


def _find_records(path: Path, statements: Iterable[Quad], builder: IndexBuilder) -> bool:
    """List the file's DOIs and titles, and make the wanted records pending; false if none is."""

    def clues() -> Iterator[tuple[str, str]]:
        finders = _finders(builder)
        for quad in statements:
            iri = quad.predicate.value
            if iri in finders and (record := _subject(quad))[0] == "<":
                value = quad.object
                if iri == _DOI:
                    yield record, doi_of(_term(value))
                elif isinstance(value, Literal):
                    for clue in builder.clues(value.value):
                        yield record, clue

    builder.clear_list()
    remaining = clues()
    while some := list(islice(remaining, _RECORDS_AT_ONCE)):
        builder.list_clues(some)
    if not builder.end_list():
        raise DataError(f"{path}: holds no dblp:doi statement, so nothing can be linked to it")
    builder.take_hits()
    return builder.seek_records()


def _add_neighbours(builder: IndexBuilder, read: Callable[[], Iterator[Statement]]) -> None:
    if builder.seek_neighbours():
        builder.add(read())
    while builder.seek_neighbours(FURTHER_LINKS):
        builder.add(read())


def _records_and_signatures(path: Path, builder: IndexBuilder) -> Iterator[Statement]:
    # A signature written as [ ... ] has another label in each pass, so it is taken in this one.
    for subject, run in groupby(quads(path), key=_subject):
        if builder.is_pending(subject):
            yield from _kept(run)
        elif subject[0] == "_":
            statements = list(_kept(run))
            owners = (o for _, key, o in statements if key == "dblp:signaturePublication")
            if any(map(builder.is_pending, owners)):
                yield from statements


def _subject(quad: Quad) -> str:
    return str(quad.subject)


def _kept(statements: Iterable[Quad]) -> Iterator[Statement]:
    for quad in statements:
        if key := KEYS_BY_IRI.get(quad.predicate.value):
            yield _subject(quad), key, _term(quad.object)


def _term(value: object) -> str:
    if not isinstance(value, Literal):
        return str(value)
    return literal(value.value) if value.language else typed(value.value, value.datatype.value)
