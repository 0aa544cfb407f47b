"""RDF that would end Oxigraph's process is refused, however it is spelt."""

import json

import pytest

from biblift import DataError, UsageError
from biblift.mapping.loading import read_mapping
from biblift.reading.rdf import quads
from biblift.reading.rdf_guards import guarded_json_ld, guarded_turtle
from biblift.reading.streams import UnreadableError

DEEP = 20_000
LONG_CHAIN = "a: has a @context with a chain of more than 200"
TOO_DEEP = "a: is nested more than 200 levels deep"


@pytest.fixture
def read(tmp_path):
    def read(text, reader=quads):
        (tmp_path / "a").write_text(text)
        return list(reader(tmp_path / "a"))

    return read


def chain(length, end="urn:p/", define=str):
    return {f"t{n}": define(f"t{n + 1}") for n in range(length - 1)} | {f"t{length - 1}": end}


def document(context):
    return json.dumps({"@id": "urn:s", "@context": context, "t0": "o"})


def triple_terms(depth, end=")>>"):
    return "<<(:s :p " * depth + "1" + end * depth


@pytest.mark.parametrize("define", [str, "{}:x/".format, lambda term: {"@id": term}])
def test_a_long_chain_of_terms_is_refused_but_many_terms_are_not(read, define):
    others = {f"u{n}": "urn:p/" for n in range(1000)}
    others |= {"@language": "en", "en": {"@id": "urn:en", "@container": "@language"}}
    assert len(read(document(chain(200, define=define) | others))) == 1
    with pytest.raises(DataError, match=LONG_CHAIN):
        read(document(chain(201, define=define)))


@pytest.mark.parametrize(
    ("plain", "spelt"),
    [
        ("@context", r"@\u0063ontext"),
        ("@context", r"\u0040c\u006F\u006etext"),
        ('"@context":', '"@context":' + " " * 600_000),
        ('"urn:p/"', f'"urn:p/", "x": {{"@language": {"7" * 5000}}}'),
    ],
    ids=["an escape", "more escapes", "a wide gap", "a number too long for Python"],
)
def test_a_chain_is_found_in_any_spelling(read, plain, spelt):
    with pytest.raises(DataError, match=LONG_CHAIN):
        read(document(chain(DEEP)).replace(plain, spelt))


def test_a_chain_goes_on_in_the_context_of_a_term(read):
    context = {}
    for _ in range(95):
        context = chain(190, {"@id": "urn:p/", "@context": context})
    with pytest.raises(DataError, match=LONG_CHAIN):
        read(document(context))


@pytest.mark.parametrize("size", [1, 2, 5, 64])
@pytest.mark.parametrize(
    ("guard", "text_of"),
    [
        (guarded_json_ld, lambda depth: document(chain(depth)).replace("@c", r"\u0040c")),
        (guarded_turtle, lambda depth: f"{triple_terms(depth)}, {triple_terms(depth)} ."),
        (guarded_turtle, lambda depth: triple_terms(depth, ")>> # <<( .\r")),
    ],
    ids=["context", "triple terms", "with comments"],
)
def test_the_limit_is_the_same_wherever_the_chunks_end(guard, text_of, size):
    def chunks(depth):
        text = text_of(depth).encode()
        return [text[at : at + size] for at in range(0, len(text), size)]

    assert list(guard(chunks(200))) == chunks(200)
    with pytest.raises(UnreadableError, match="more than 200"):
        list(guard(chunks(201)))


@pytest.mark.parametrize("before", ['"""a\n#""", ', "# a\r"])
def test_nothing_before_triple_terms_hides_them(read, before):
    with pytest.raises(DataError, match=TOO_DEEP):
        read(f"@prefix : <urn:a> .\n:s :p {before}{triple_terms(DEEP)} .")


def test_an_rml_mapping_has_the_same_limit(read):
    with pytest.raises(UsageError, match=TOO_DEEP):
        read(f"@prefix : <urn:a> .\n:s :p {triple_terms(DEEP)} .", read_mapping)


@pytest.mark.parametrize("start", ['"Tr&#105;ple">', '"Triple"><!-- </ -->', '"Triple"><?a </ ?>'])
def test_triple_terms_in_xml_are_found_in_any_spelling(read, start):
    with pytest.raises(DataError, match=TOO_DEEP):
        read(
            '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" r:version="1.2">'
            + f"<r:Description><r:value r:parseType={start}" * DEEP
            + "<r:Description><r:value>1</r:value></r:Description>"
            + "</r:value></r:Description>" * DEEP
            + "</r:RDF>"
        )
