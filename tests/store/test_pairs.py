import sqlite3
from contextlib import closing

from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Literal, RdfFormat, parse

from biblift.store import pairs

TITLE, AUTHOR = (f"<https://dblp.org/rdf/schema#{name}>" for name in ("title", "authoredBy"))

nodes = st.sampled_from(["<urn:a>", "<urn:\\u00E9#x>", "<urn:é>", "_:b", "_:b.1", "_:é-2"])
texts = st.builds(
    "{}{}".format,
    st.text('a"\\\n\r #.<>\u2028é\U0001f600').map(Literal),
    st.sampled_from(["", "@en", "^^<urn:type>"]),
)
gaps = st.sampled_from(["", " ", "\t ", "  "])
lines = st.tuples(
    *(gaps, nodes, gaps, st.sampled_from([TITLE, AUTHOR, "<urn:other>"]), gaps),
    nodes | texts | st.just(f"<<( <urn:a> {AUTHOR} <urn:b> )>>"),
    *(gaps, st.sampled_from([".\n", ".\r\n", ".\r", f". # <urn:a> {AUTHOR} <urn:b> .\n\n"])),
).map("".join)


@given(st.lists(lines, max_size=6).map("".join))
def test_the_pairs_are_those_that_a_parser_reads(text):
    expected = {"title": [], "created": []}
    for subject, predicate, value, _ in parse(text, RdfFormat.N_TRIPLES):
        table = {(TITLE, True): "title", (AUTHOR, False): "created"}.get(
            (str(predicate), isinstance(value, Literal))
        )
        if table and hasattr(value, "value"):
            expected[table].append((subject.value, value.value))
    with closing(sqlite3.connect(":memory:")) as database:
        pairs.create_tables(database)
        pairs.add_chunk(database, text.encode())
        found = {
            name: database.execute(f"SELECT * FROM new_{name}").fetchall() for name in expected
        }
    assert found == expected
