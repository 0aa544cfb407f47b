"""The quick way through dblp's N-Triples gives the graph that the full parser gives."""

import os
from functools import cache
from pathlib import Path
from random import Random
from unittest.mock import patch

from pyoxigraph import RdfFormat, parse, serialize

import biblift
from biblift.reading import limits
from fuzz.edits import edited
from fuzz.settings import check_blame
from tests.support import DATA, EXAMPLES

WORDS = [b"<", b">", b'"', b"\\", b" ", b"\t", b".", b"#", b"\n", b"\r", b"_:", b"\xe9", b"\\u0041"]
WORDS += [b"<<(", b" <urn:graph> ", b"^^<urn:a>", b"@en", b"\xef\xbb\xbf", b"\xc2\x85"]
RESPELLINGS = [
    (b" ", b"\t"),
    (b" ", b"  "),
    (b"> <", b"><"),
    (b" .", b"."),
    (b" .", b" . # a remark."),
    (b" .", b" <urn:graph> ."),
    (b"\n", b"\r\n"),
    (b"\n", b"\r"),
    (b"\n", b" "),
    (b"\n", b"\n\n"),
    (b"<", b" <"),
    (b"dblp.org", b"dbl\\u0070.org"),
    (b"#doi", b"#d\\u006Fi"),
]
AS_TURTLE = b"@prefix unused: <urn:unused> .\n"


@cache
def original() -> list[bytes]:
    triples = parse(path=DATA / "dblp-infocom-2023.ttl")
    labels: dict[bytes, bytes] = {}
    # The parser's labels differ from run to run, and a seed must give the same input.
    return [
        b" ".join(
            labels.setdefault(word, b"_:b%d" % len(labels)) if word.startswith(b"_:") else word
            for word in line.split(b" ")
        )
        for line in serialize(triples, format=RdfFormat.N_TRIPLES).splitlines(keepends=True)
    ]


def attempt(chance: Random, folder: Path) -> None:
    lines = list(original())
    if chance.random() < 0.3:
        chance.shuffle(lines)
    share = chance.choice([0, 0.1, 0.5, 1])
    old, new = chance.choice(RESPELLINGS)
    count = chance.choice([1, -1])
    data = b"".join(
        line.replace(old, new, count) if chance.random() < share else line for line in lines
    )
    if chance.random() < 0.5:
        data = edited(chance, data, WORDS)
    with patch.object(limits, "CHUNK_BYTES", chance.choice([2003, limits.CHUNK_BYTES])):
        quick, full = _linked(data, folder / "quick"), _linked(AS_TURTLE + data, folder / "full")
    # The quick way passes over damage in lines that are about other works.
    assert full is None or quick == full, "the two ways differ"


def _linked(data: bytes, folder: Path) -> bytes | None:
    """The graph that is linked to this dump; None if the dump is refused."""
    folder.mkdir()
    (dump := folder / "spoilt").write_bytes(data)
    options = biblift.Options(link_dblp=dump)
    try:
        with patch.dict(os.environ, BIBLIFT_CACHE=str(folder)):
            biblift.export(
                EXAMPLES / "openalex-infocom-2023.json", folder / "a.nt", options=options
            )
    except biblift.BibliftError as error:
        check_blame(error, dump)
        return None
    graph = (folder / "a.nt").read_bytes()
    assert list(parse(graph, RdfFormat.N_TRIPLES))
    return graph
