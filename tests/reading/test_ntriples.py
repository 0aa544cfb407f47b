"""The short cut for N-Triples gives what Oxigraph's round trip gives."""

import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse, serialize

import biblift
from biblift.errors import DataError
from biblift.reading import limits, rdf
from tests.support import EXAMPLES

LINE = b'<https://a.example/s> <urn:p> "v" .\n'
CANONICAL = [
    LINE,
    b"<http://a.example:80/%3C?q#f> <urn:p> <urn:isbn:1> .\n",
    '<urn:s> <urn:p> "é \\" \\\\ \\n"@de .\n<urn:s> <urn:p> <urn:o> .\n'.encode(),
    b'<urn:s> <urn:p> "7"^^<http://www.w3.org/2001/XMLSchema#integer> .\n',
]
INSERTIONS = [
    *(bytes([code]) for code in range(256)),
    *(character.encode() for character in "\x85\u2028\ufeff\ufffd\ufffe\uffff😀"),
    *(b"string", b"\\u0041", b"%4", b"//", b"\xed\xa0\x80"),
]


def round_trip(text):
    return serialize(parse(text, RdfFormat.N_TRIPLES), format=RdfFormat.N_TRIPLES)


def rewritten(folder, content, label_prefix=""):
    (folder / "a").write_bytes(content)
    output = io.BytesIO()
    rdf.write_ntriples(folder / "a", "a", output, label_prefix)
    return output.getvalue()


def is_canonical(text):
    try:
        return rdf._is_canonical(text)
    except UnicodeDecodeError:
        return False


@pytest.mark.parametrize("text", CANONICAL)
def test_no_single_change_gets_past_the_check_that_oxigraph_would_notice(text):
    assert is_canonical(text)
    for place in range(len(text)):
        for insertion in INSERTIONS:
            for replaced in (0, 1, len("integer")):
                changed = text[:place] + insertion + text[place + replaced :]
                assert not is_canonical(changed) or round_trip(changed) == changed


@settings(max_examples=300)
@given(st.sampled_from(["urn:", "http://", "https://a/"]), st.text("a1/:@?#%[].-", max_size=8))
def test_an_iri_that_passes_is_valid(start, rest):
    text = f"<{start}{rest}> <urn:p> <urn:o> .\n".encode()
    assert not is_canonical(text) or round_trip(text) == text


def test_our_own_output_takes_the_short_cut(tmp_path):
    biblift.export(EXAMPLES, tmp_path / "graph.nt", options=biblift.Options(extras=True))
    assert is_canonical((tmp_path / "graph.nt").read_bytes())


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
@pytest.mark.parametrize(
    ("tail", "expected"),
    [
        (b'<urn:s>  <urn:p> "\\u0041"@EN.', b'<urn:s> <urn:p> "A"@en .\n'),
        (b"# note\r\n_:b <urn:p> <urn:o> .\r\n", b"_:second-b <urn:p> <urn:o> .\n"),
        (
            b"<urn:s> <urn:p> <<( _:b <urn:p> _:c )>> .\n",
            b"<urn:s> <urn:p> <<( _:second-b <urn:p> _:second-c )>> .\n",
        ),
        (b"<urn:s> <urn:p> <urn:o> <urn:graph> .\n", b"<urn:s> <urn:p> <urn:o> .\n"),
        (b"@prefix u: <urn:> .\nu:s u:p\n u:o .\n", b"<urn:s> <urn:p> <urn:o> .\n"),
        (b'<urn:s> <urn:p> "caf\xe9" .\n', '<urn:s> <urn:p> "café" .\n'.encode()),
    ],
    ids=["other spelling", "blank node", "triple term", "N-Quads", "Turtle", "Windows-1252"],
)
def test_a_file_may_turn_out_late_to_be_something_else(tmp_path, pack, tail, expected):
    start = LINE * (limits.CHUNK_BYTES // len(LINE) + 100)
    assert rewritten(tmp_path, pack(start + tail), "second-") == start + expected


def test_a_late_fault_has_its_own_line(tmp_path):
    count = limits.CHUNK_BYTES // len(LINE) + 100
    with pytest.raises(DataError, match=f"a:{count + 1}: is not valid RDF"):
        rewritten(tmp_path, LINE * count + b"<urn:s> <urn:p> .\n")
