"""Every entry of a list becomes a record or a problem, on its line."""

import gzip

import pytest

from biblift.reading import limits
from tests.reading.notes import Notes, read_bytes

pytestmark = pytest.mark.usefixtures("any_piece_size")


class Lists(Notes):
    def recognise(self, value):
        return "note" if isinstance(value, dict) and value.keys() & {"note", "TY"} else None

    def quick(self, line):
        return None


def read(text):
    return read_bytes(text, Lists())


COUNT = 60
TEXTS = {
    "bibtex": "% Mine\n" + "".join(f"@misc{{a,\n note = {{Maß {n}}}}}\n" for n in range(COUNT)),
    "ris": "1.\n" + "".join(f"TY  - Maß {n}\nER  - \n" for n in range(COUNT)),
    "csv": "id,note\n" + "".join(f'"a\nb",Maß {n}\n' for n in range(COUNT)),
    "tsv": "id\tnote\n" + "".join(f'"A" b\tMaß {n}\t\n\n' for n in range(COUNT)),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("form", TEXTS)
def test_saved_in_any_way(form, newline, encoding):
    data = TEXTS[form].replace("\n", newline).encode(encoding)
    for result in (read(data), read(gzip.compress(data))):
        assert result.problems == []
        texts = [each.get("note") or each["TY"] for each in result.values]
        assert texts == [f"Maß {n}" for n in range(COUNT)]
        assert result.lines == list(range(2, 2 * COUNT + 2, 2))


@pytest.mark.parametrize("form", TEXTS)
def test_joined_files(form):
    result = read(("\ufeff" + TEXTS[form]) * 2)
    assert (len(result.records), result.problems) == (2 * COUNT, [])


@pytest.mark.parametrize(("form", "lost"), [("bibtex", 4), ("ris", 7), ("csv", 9), ("tsv", 10)])
def test_a_cut_list_fails(form, lost):
    result = read(TEXTS[form][:-lost])
    assert len(result.records) == COUNT - 1
    assert [(each.fatal, each.reason[:10]) for each in result.problems] == [(True, "is cut off")]


@pytest.mark.parametrize(
    ("written", "fields"),
    [
        ('@string{A = "x"} @string(b = a # {y}) @misc(k, NOTE = B # " " # 1)', {"note": "xy 1"}),
        ("@misc{k, % year = {1}, }\n note = {5 % a}, % why\n}", {"note": "5 % a"}),
        ("%@misc{old, note = 1}\n@comment{x}\n@misc{k, note = 2,}", {"note": "2"}),
        ('@misc{k, note = "a {"} {b}, c", month = jan}', {"note": 'a {"} {b}, c', "month": "jan"}),
        (
            "@misc{k, note = 1, note = 2, author = {A}, author = {B}}",
            {"note": "1", "author": "A and B"},
        ),
        ("@misc{k, note = 1, crossref = {k}}", {"note": "1", "crossref": "k"}),
    ],
)
def test_bibtex_syntax(written, fields):
    result = read(written.replace("} @", "}\n@").replace(") @", ")\n@"))
    assert (result.values, result.problems) == ([{"ENTRYTYPE": "misc", "ID": "k"} | fields], [])


def test_bibtex_in_the_encoding_that_it_declares():
    text = "% Encoding: MacRoman\n@misc{k, note = {Müller}}"
    for encoding in ("macroman", "utf-8"):
        assert read(text.encode(encoding)).numbers == ["Müller"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("@misc{b, note = {x}\n year = 2020}", "amiss after its note"),
        ("@misc{b, note = {x, year = 2020}", "is not closed"),
        ("@misc{b, note = {x}},\n year = 2020}", "a closing brace too many"),
        ("@misc{note = {x}}", "needs a key"),
        ("@misc{b, note {x}}", 'lacks its "="'),
        ("@misc{b, note = 1, title = mine}", 'the @string "mine"'),
        ("@string{a = {" + "x" * 6000 + "}}@string{b = a # a}", "the limit"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_entry_costs_only_itself(bad, cause):
    result = read(f"@misc{{a, note = 1}}\n{bad}\n@misc{{c, note = 3}}\n")
    [problem] = result.problems
    assert (result.numbers, problem.line, problem.fatal) == (["1", "3"], 2, False)
    assert cause in problem.reason


def test_ris_syntax():
    result = read("TY  - A\n?\nAU  - a\nUK - b\nAU\xa0 – c\nTY - B\nZ9 - d\nER -\nAU  - e\nER  -\n")
    assert result.values == [{"TY": "A", "AU": ["a\nUK - b", "c"]}, {"TY": "B", "Z9": ["d"]}]
    assert [(each.line, each.reason) for each in result.problems] == [(9, 'has no "TY  -" line')]


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nid;note\n1,5;a\n",
        "My list,,\n,,\n id , note ,\n1,a,\n,,\n",
        "id|note\n1|a",
        "note,id,more\na\n,\n" + "a\n" * 3,
    ],
)
def test_tables_as_spreadsheets_save_them(text):
    result = read(text)
    assert (set(result.numbers), result.problems) == ({"a"}, [])


@pytest.mark.parametrize("bad", ["1,x,y", "x", '1,"x"y'])
def test_a_row_that_does_not_fit_costs_only_itself(bad):
    result = read("id,note\n" + "1,a\n" * 5 + f"{bad}\n2,b\n")
    assert [(each.line, each.text, each.fatal) for each in result.problems] == [(7, bad, False)]
    assert len(result.records) == 6


@pytest.mark.parametrize(
    "text",
    [
        "@misc{a, note = {" + "x" * 300_000 + "}}",
        "TY  - A\n" + "AU  - x\n" * 40_000 + "ER  - \n",
        "id,note\n1,a\n2," + "x" * 300_000,
    ],
    ids=["bibtex", "ris", "csv"],
)
def test_limits(text, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_BYTES", 100_000)
    monkeypatch.setattr(limits, "TEXT_BYTES", 100_000)
    [problem] = read(text).problems
    assert "the limit" in problem.reason
