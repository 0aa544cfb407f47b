"""`biblift map` on CSV and TSV."""

import pytest

from biblift.api.map import as_rml
from biblift.errors import DataError
from tests.mapping.helpers import lines_of, short, write

MAPPING = """
prefixes: {ex: 'x:'}
mappings:
  work:
    sources: [{access: works.csv%s}]
    s: ex:$(id)
    po: [[ex:number, "$(Art. No. [1])"]]
"""


def mapped(folder, table, source=""):
    (folder / "works.csv").write_bytes(table)
    return write(folder, "mapping.yml", MAPPING % source)


@pytest.mark.parametrize(
    ("table", "source"),
    [
        (b'id,Art. No. [1]\n1,"a,b"\n2,\n', ""),
        ("My works\r\nid\tArt. No. [1]\r\n1\ta,b\r\n".encode("utf-16"), ""),
        (b"id~Art. No. [1]\n1~a,b\n", ", delimiter: '~'"),
    ],
)
def test_a_reference_names_a_column(tmp_path, table, source):
    assert short(lines_of(mapped(tmp_path, table, source))) == ['1 number "a,b"']


def test_as_rml(tmp_path):
    mapping = mapped(tmp_path, b"id;Art. No. [1]\n1;a\n")
    assert lines_of(write(tmp_path, "again.ttl", as_rml(mapping))) == lines_of(mapping) != []


def test_a_bad_row_stops_the_run(tmp_path):
    with pytest.raises(DataError, match=r"works\.csv:3: has 3 cells, but the heading has 2"):
        lines_of(mapped(tmp_path, b"id,Art. No. [1]\n1,a\n2,b,c\n"))
