"""The records of a piece, each with its file and line."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from biblift.reading.contents import contents, opened
from biblift.reading.items import PassedOver, Problem, Recogniser, Record, S
from biblift.reading.piece import Piece
from biblift.reading.recognising import Reader
from biblift.reading.streams import Stream
from biblift.reading.units import Block, Damage, Unit, Value, WholeFile, chunks


def records(piece: Piece, sources: Recogniser[S]) -> Iterator[Record[S] | Problem | PassedOver]:
    """Everything in a piece, in the order of the input. Records may lack their unused fields."""
    reader = Reader(sources)
    return chain.from_iterable(unit_records(unit, reader) for unit in piece.units())


def unit_records(unit: Unit, reader: Reader[S]) -> Iterator[Record[S] | Problem | PassedOver]:
    """Everything in one unit of a piece."""
    if not isinstance(unit, WholeFile):
        return reader.read(unit)
    parts = parts_of(unit, reader)
    return chain.from_iterable(
        [part] if isinstance(part, PassedOver) else reader.read(part) for part in parts
    )


def parts_of(
    whole: WholeFile, reader: Reader[Any]
) -> Iterator[Block | Value | Damage | PassedOver]:
    """A file that the plan left whole, in parts that fit into memory."""
    stored = Stream(chunks(whole.data))
    text = opened(stored)
    return contents(whole.file, text, reader, found=whole.found, packed=text is not stored)
