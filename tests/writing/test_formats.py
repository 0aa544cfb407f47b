"""Our writers against Oxigraph's parsers."""

import pyoxigraph
import pytest

from biblift.rdf.terms import literal, term_of
from biblift.writing.formats import EXTENSIONS, syntax_of
from biblift.writing.streams import document

TEXTS = ["plain", 'a "quote" .\n', "Ωμέγα", "\\", "😀"]
DESCRIPTIONS = [
    {
        f"<urn:ex:{count}>": {
            "rdf:type": [term_of("dblp:Article")],
            "rdfs:label": [literal(text) for text in TEXTS[:count]],
        },
        f"<urn:ex:{count}#part>": {"<urn:ex:p>": [f"<urn:ex:{n}>" for n in range(count)]},
    }
    for count in range(1, len(TEXTS) + 1)
]


@pytest.mark.parametrize(("name", "extension"), EXTENSIONS.items())
def test_every_triple_is_written_and_counted_once(name, extension):
    syntax = syntax_of(name)
    blocks, count = syntax.encode(DESCRIPTIONS)
    written = bytearray()
    with document(syntax, written.extend) as write:
        write(blocks)
    quads = pyoxigraph.parse(bytes(written), pyoxigraph.RdfFormat.from_extension(extension[1:]))
    expected = [
        f"{subject} {term_of(key)} {term}"
        for description in DESCRIPTIONS
        for subject, node in description.items()
        for key, terms in node.items()
        for term in terms
    ]
    assert sorted(map(str, quads)) == sorted(expected)
    assert count == len(expected)
    assert blocks.decode() == "".join(map(syntax.block, DESCRIPTIONS))
