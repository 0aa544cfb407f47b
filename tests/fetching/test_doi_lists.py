import pytest

from biblift import UsageError
from biblift.fetching.doi_list import read_dois

SICI = "10.5555/(sici)1:2<3::ab>4.0.co;2-x"
BOTH = ["10.5555/a", "10.5555/b"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("10.5555/a\n10.5555/b", BOTH),
        ("\ufeffDOI\r\n10.5555/A \r\n\r\n# ours\r\nhttps://doi.org/10.5555/b\r\n", BOTH),
        ("doi: 10.5555/a\rDOI:10.5555/b\r", BOTH),
        ("10.5555/a\n10.5555/b\n".encode("utf-16"), BOTH),
        ("Titel;DOI\nÜber;10.5555/a\nÄhnlich;10.5555/b\n".encode("cp1252"), BOTH),
        ('"10.5555/a"\n"10.5555/b"\n', BOTH),
        ("10.5555/a, 10.5555/b", BOTH),
        ("10.5555/a 10.5555/b", BOTH),
        ("10.5555/a;;\n10.5555/b;;\n;;\n", BOTH),
        ("10.5555/a,First\n10.5555/b,Second\n", BOTH),
        ("1\t10.5555/a\tFirst\n2\t10.5555/b\tSecond\n", BOTH),
        ('Our papers\n\nTitle,DOI,Cites\n"A,\nb",10.5555/a,10.5555/c\nB,10.5555/b,\n', BOTH),
        ("sep=;\n#;DOI\n1;10.5555/a\n2;10.5555/b\n", BOTH),
        ("DOI,Title\n10.5555/a,A\n# checked\n10.5555/b,B\n", BOTH),
        ("Title,DOI\nA,10.5555/a\n#MeToo,10.5555/b\n", BOTH),
        ('"10.5555/a\n10.5555/b\n', BOTH),
        ("- 10.5555/a\n- 10.5555/b\n", BOTH),
        ("Ann: One. 2020. https://doi.org/10.5555/a.\nBo: Two (doi:10.5555/b)\n", BOTH),
        (f"{SICI}\n", [SICI]),
        (f"DOI;Year\n{SICI};1999\n", [SICI]),
        ("10.5555/a,1\n10.5555/b\n", ["10.5555/a,1", "10.5555/b"]),
        ("https://doi.org/10.5555/1%3C2%3E\n", ["10.5555/1<2>"]),
    ],
)
def test_lists_as_people_save_them(tmp_path, content, expected):
    path = tmp_path / "dois"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    assert read_dois(path) == (expected, [])


def test_an_open_quotation_mark_does_not_swallow_rows(tmp_path):
    path = tmp_path / "dois.csv"
    path.write_text('Title,DOI\nA,10.5555/a\n"B,10.5555/b\n"C",10.5555/c\n')
    with pytest.raises(UsageError, match=r"dois\.csv:3: this row is not well-formed"):
        read_dois(path)
    path.write_text('TI\tDI\n"A" b\t10.5555/a\n"B\t10.5555/b\n')
    assert read_dois(path) == (BOTH, [])


def test_a_row_without_a_doi_is_named(tmp_path):
    path = tmp_path / "dois.csv"
    path.write_text("Title,DOI\nA,10.5555/a\nB,\nC,n/a\n")
    assert read_dois(path)[1] == [f"{path}:3: has no DOI", f"{path}:4: has no DOI: 'n/a'"]


@pytest.mark.parametrize("content", [b"", b"DOI\n", b"no\nthing\n", b"PK\3\4\0\0"])
def test_a_file_without_dois_is_refused(tmp_path, content):
    (tmp_path / "dois").write_bytes(content)
    with pytest.raises(UsageError, match="dois: "):
        read_dois(tmp_path / "dois")
