"""Text, YAML, RDF and plain JSON documents."""

import gzip
import io

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, serialize

from biblift.errors import DataError, UsageError
from biblift.reading import limits
from biblift.reading.diagnosis import rdf_syntax
from biblift.reading.rdf import quads, write_ntriples
from biblift.reading.records import values
from biblift.reading.text import read_text
from biblift.reading.yaml_file import line_of, parse_yaml, plain
from tests.reading.notes import dump, lines, notes

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "a").write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / "a"

    return save


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_text_as_editors_save_it(saved, encoding, newline):
    text = "name: “Maß” é\n\nnext\n"
    assert read_text(saved(text.replace("\n", newline).encode(encoding))) == text


def test_text_that_cannot_be_read(saved, tmp_path):
    for path, message in [
        (tmp_path / "missing", "no such file"),
        (tmp_path, "is a folder"),
        (b"\x89PNG\0\0\0", "is not a text file"),
        ("text".encode("utf-16")[:-1], "damaged UTF-16"),
        (gzip.compress(b"text")[:-3], "is cut off"),
    ]:
        with pytest.raises(UsageError, match=message):
            read_text(saved(path) if isinstance(path, bytes) else path)


def test_yaml_scalars_stay_text_and_know_their_lines():
    loaded = parse_yaml("a: [no, 007, 1e3, 2020-01-01]\nb:\n  - ~\n  - 'null'\n  -\nnull: x", "a")
    assert loaded == {
        "a": ["no", "007", "1e3", "2020-01-01"],
        "b": [None, "null", None],
        "null": "x",
    }
    assert [line_of(each) for each in (*loaded, loaded["b"], loaded["b"][1])] == [1, 2, 6, 3, 4]
    assert type(plain(loaded)["a"][0]) is str


def test_yaml_aliases_and_merges_agree_with_pyyaml():
    text = "a: &a {x: p, y: q}\nb: &b {y: r, z: s}\nc:\n  z: t\n  <<: [*a, *b]\nd: *a\n"
    assert parse_yaml(text, "a") == yaml.safe_load(text)


@given(
    st.recursive(
        st.none() | st.text(),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=8,
    )
)
def test_yaml_reads_what_pyyaml_writes(value):
    assert parse_yaml(yaml.safe_dump(value), "a") == value


BOMB = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
CHAIN = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(2000))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", 'a.yml:3: "a" is given twice, first on line 1'),
        ("a:\n\tb: 1", "a.yml:2: .*not tabs"),
        ("a: b\nc: d: e", "a.yml:2: .*put quotes"),
        ("a: 'open\nb: 1\n", "starts on line 1"),
        ("a: 1\n---\nb: 2", "a.yml:3: a second document"),
        ("a: !!python/object/apply:os.getcwd []", "a.yml:1: the tag"),
        ("a: &a [*a]", "names no value"),
        ("```yaml\na: b\n```", "a.yml:1: starts with Markdown"),
        ("a:\n- b:\xa0c", "a.yml:2: has a no-break space"),
        ("[a]: b", "a key must be text"),
        ("a: b\nc: \x01", "a.yml:2: .*U\\+0001"),
        ("[" * 100_000, "nest(ed more than 100|ing depth)"),
        ("[" * 102 + "]" * 102, "nested more than 100"),
        (CHAIN, "nested more than 100"),
        (BOMB, "aliases repeat more than 1,000,000"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_yaml_refusals(text, message):
    with pytest.raises(UsageError, match=message):
        parse_yaml(text, "a.yml")


ENTITIES = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 9}">' for n in range(6))
TRIPLES = [Quad(NamedNode(f"urn:s{n}"), NamedNode("urn:x:p"), Literal("“é”")) for n in range(3)]
QUADS = [*TRIPLES, Quad(*TRIPLES[0].triple, NamedNode("urn:g"))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["TURTLE", "N_TRIPLES", "N_QUADS", "TRIG", "RDF_XML", "JSON_LD"])
def test_rdf_by_content(saved, name, encoding):
    format = getattr(RdfFormat, name)
    statements = QUADS if format.supports_datasets else TRIPLES
    text = serialize(statements, format=format)
    assert rdf_syntax(text)
    assert list(quads(saved(gzip.compress(text.decode().encode(encoding))))) == statements


def rdf_xml(text, encoding="utf-8", prolog=""):
    return (
        f'<?xml version="1.0" encoding="{encoding}"?>\n{prolog}'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f'<rdf:Description rdf:about="urn:a" rdf:value="{text}"/></rdf:RDF>'
    )


@pytest.mark.parametrize(
    ("text", "declared", "actual"),
    [
        ("Łódź", "ISO-8859-2", "iso-8859-2"),
        ("東京", "Shift_JIS", "shift_jis"),
        ("Maß", "ISO-8859-1", "utf-8"),
        ("Łódź", "UTF-8", "utf-16"),
    ],
)
def test_xml_is_read_in_its_encoding(saved, text, declared, actual):
    [quad] = quads(saved(rdf_xml(text, declared).encode(actual)))
    assert quad.object.value == text


@pytest.mark.parametrize(
    ("text", "syntax"),
    [
        (rdf_xml("a", prolog=f"<!-- {'licence ' * 2000}-->"), "RDF/XML"),
        (rdf_xml("a", prolog='<!DOCTYPE rdf:RDF [ <!ENTITY a "urn:a"> ]>\n'), "RDF/XML"),
        (rdf_xml("a", prolog="<!-- A picture --><svg><metadata>"), None),
        ('{"id": "urn:a", "@context": {"id": "@id"}}', "JSON-LD"),
        ('{"name": "a", "inner": {"@context": {}}}', None),
    ],
    ids=["comment", "entities", "inside a picture", "late context", "inner context"],
)
def test_rdf_is_known_by_its_outermost_part(text, syntax):
    assert rdf_syntax(text.encode()) == syntax


def test_turtle_that_starts_like_n_triples(saved):
    text = '<urn:a> <urn:b> "c" .\n' * 5000 + "<urn:a> <urn:b> 1, 2 .\n"
    assert len(list(quads(saved(text)))) == 5002


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("@prefix a: <urn:a> .\n\na:b a:c b:d .", "a:3: is not valid RDF: .*b:"),
        ("<urn:a> <urn:b> <urn:c> <urn:g> .\n<urn:a> oops", "a:2: is not valid RDF"),
        ('{"@context": "urn:elsewhere", "a": 1}', "@context is remote"),
        (gzip.compress(b"<urn:a> <urn:b> <urn:c> .\n", mtime=0)[:-4], "is cut off"),
        ("<!doctype html><title>404</title>", r'is not RDF but an HTML page \("404"\)'),
        (f'<!DOCTYPE r [<!ENTITY a0 "x">{ENTITIES}]><r/>', "XML entity of more than"),
        (b'<?xml version="1.0" encoding="runes"?><a/>', 'declared encoding "runes"'),
        ('{"note": 1}', "is JSON, but not JSON-LD"),
        ('{"@context": [{"a": "urn:a"}, "urn:elsewhere"], "a": 1}', "@context is remote"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_rdf_refusals(saved, data, message):
    with pytest.raises(DataError, match=message):
        list(quads(saved(data)))


def triple_terms(depth):
    return f"<urn:s> <urn:p> {'<<( <urn:s> <urn:p> ' * depth}1{' )>>' * depth} .\n"


NESTED = {
    "Turtle": lambda depth: "@prefix a: <urn:a> .\n" + triple_terms(depth),
    "N-Triples": lambda depth: triple_terms(depth).replace("1", "<urn:o>"),
    "JSON-LD": lambda depth: '{"@type": "urn:\\u0041", "urn:p": ' * depth + "1" + "}" * depth,
    "RDF/XML": lambda depth: rdf_xml("a").replace(
        "/>",
        ">"
        + '<rdf:value rdf:parseType="Triple" rdf:version="1.2"><rdf:Description>' * depth
        + "<rdf:value>1</rdf:value>"
        + "</rdf:Description></rdf:value>" * depth
        + "</rdf:Description>",
    ),
}


@pytest.mark.parametrize("syntax", NESTED)
def test_deeply_nested_rdf_is_refused(saved, any_piece_size, syntax):
    assert list(quads(saved(NESTED[syntax](limits.RDF_NESTING))))
    for depth in (limits.RDF_NESTING + 20, 20_000):
        with pytest.raises(DataError, match="a: is nested more than 200 levels deep"):
            write_ntriples(saved(NESTED[syntax](depth)), "a", io.BytesIO())


def test_brackets_in_strings_are_no_nesting(saved):
    text = '\\"<<( [{' * 300 + "\\"
    for document in (
        f"<urn:s> <urn:p> {dump(text)} .",
        dump({"@id": "urn:s", "urn:p": [text] * 200}),
    ):
        assert {quad.object.value for quad in quads(saved(document))} == {text}


def test_a_stray_byte_spoils_no_other_string(saved):
    data = b'a: "\x93Das Ma\xdf\x94", b: "%b"' % "Łódź".encode()
    assert read_text(saved(data)) == 'a: "“Das Maß”", b: "Łódź"'


def test_documents_are_given_whole(saved, small_pieces):
    assert list(values(saved(lines(notes(99))))) == notes(99)
    assert list(values(saved(dump(notes(9999), 2).encode("utf-16")))) == [notes(9999)]


def test_document_refusals(saved, small_pieces, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 10_000)
    for data, message in [
        ('{}\n{"a": 1,\n "b"}', "a:3: is not valid JSON: it fails at column 5"),
        (gzip.compress(b"{}")[:-4], "is cut off"),
        (dump(notes(9999)), "write it as JSON Lines"),
    ]:
        with pytest.raises(DataError, match=message):
            list(values(saved(data)))
