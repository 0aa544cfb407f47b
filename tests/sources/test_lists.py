"""BibTeX, RIS and tables, from the file to the list of its works."""

import csv
import json

import pytest

import biblift
from tests.invented import author, crossref
from tests.reading.notes import fill, lines
from tests.support import SHARED, needs_shared

LISTS = SHARED / "data" / "lists"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def rows(inputs, **options):
    biblift.export(inputs, "out.csv", options=biblift.Options(**options))
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def works(folder):
    return lambda text, **options: rows(fill(folder, {"in": text}) / "in", **options)


@pytest.fixture
def graph(folder):
    def exported(text, **options):
        options = biblift.Options(extras=True, report="report.json", **options)
        biblift.export(fill(folder, {"in": text}) / "in", "graph.nt", options=options)
        return (folder / "graph.nt").read_text(encoding="utf-8")

    return exported


def entry(**fields):
    fields = {"title": "Moss", "year": "2020", "journal": "Ferns"} | fields
    written = "".join(f",\n  {name} = {{{value}}}" for name, value in fields.items() if value)
    return f"@article{{key{written}\n}}\n"


def ris(*tags, kind="JOUR"):
    return f"TY  - {kind}\n" + "".join(f"{tag[:2]}  - {tag[3:]}\n" for tag in tags) + "ER  - \n"


def table(*records, delimiter=","):
    cells = [records[0].keys(), *(each.values() for each in records)]
    return "".join(delimiter.join(f'"{cell}"' for cell in row) + "\n" for row in cells)


TITLES = {
    "On {DNA} in Moss and ferns": "On DNA in Moss and ferns",
    r"{{G\"{o}del}}'s \emph{Bj\o rn} \& {\AA}se, \v{S}, \'{\i}": "Gödel's Bjørn & Åse, Š, í",
    r"Wideng{\aa}rd, {\ensuremath{\acute\alpha}}": "Widengård, ά",
    "50% of $5 and $10": "50% of $5 and $10",
    r"``Moss''---a~\mkbibquote{fern}, 1990--95": '"Moss" - a "fern", 1990-95',
    r"An $\alpha$-stable $O(n^{2/3})$ \LaTeX{} way": "An α-stable $O(n^{2/3})$ LaTeX way",
    'Vollst"andige {\\it Moose}\n   am See': "Vollständige Moose am See",
}
NAMES = {
    "Ada van der Berg and de la Cruz, Bo": "Ada van der Berg; Bo de la Cruz",
    r"Widengard, Jr., {\"O}zge AND {\O}st{\aa}, Li": "Özge Widengard Jr.; Li Østå",
    "{Moss and Fern, Inc.} and Ada {Ruiz Paz} and others": "Moss and Fern, Inc.; Ada Ruiz Paz",
    "Example, A. B. and Sample, C., et al.": "A. B. Example; C. Sample",
    "family=Berg, given=Cy, prefix=de, useprefix=true": "Cy de Berg",
}


def test_titles_and_names_are_as_latex_prints_them(works):
    text = "".join(entry(title=each, doi=f"10.5555/t{n}") for n, each in enumerate(TITLES))
    text += "".join(entry(author=each, doi=f"10.5555/n{n}") for n, each in enumerate(NAMES))
    found = sorted(works(text), key=lambda row: row["doi"])
    assert [row["authors"] for row in found[: len(NAMES)]] == list(NAMES.values())
    assert [row["title"] for row in found[len(NAMES) :]] == list(TITLES.values())


def test_a_part_takes_the_title_of_its_whole_but_not_its_doi(works):
    whole, part = works(
        """@string{proc = "Proceedings of "}
        @inproceedings{a, title = {On Moss}, author = {Ada Example}, crossref = {W20}}
        @proceedings{w20, title = Proc # {the Moss Workshop}, year = 2020, doi = {10.5555/w},
                     editor = {Bo Sample}}"""
    )[::-1]
    assert (part["container"], part["year"], part["doi"]) == (whole["title"], "2020", "")
    assert (whole["title"], whole["editors"]) == ("Proceedings of the Moss Workshop", "Bo Sample")


def test_what_a_file_lacks_is_reported(graph, folder):
    assert "jair" not in graph("@article{a, title = {Moss}, journal = jair, crossref = {gone}}")
    report = (folder / "report.json").read_text()
    assert ("jair" in report, "gone" in report) == (True, True)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (entry(journal="arXiv preprint arXiv:2301.00001"), {"venue": "CoRR", "type": "Informal"}),
        (entry(eprint="2301.00001", archiveprefix="arXiv"), {"type": "Article", "doi": ""}),
        (entry(doi=r"10.5555/a{\_}b\_c"), {"doi": "10.5555/A_B_C"}),
        (entry(url="https://doi.org/10.5555/a--b~c"), {"doi": "10.5555/A--B~C"}),
        (
            entry(year="", date="2019-03/2019-04", subtitle="A"),
            {"year": "2019", "title": "Moss: A"},
        ),
        (ris("T1 Moss", "Y1 1989//", "SP 215", "EP 20"), {"year": "1989", "pages": "215-220"}),
        (
            ris("TI Moss\nand ferns", "SP 300", kind="THES"),
            {"title": "Moss and ferns", "pages": ""},
        ),
        (ris("TI Moss", "AU Berg, Cy, Jr.", "AU Moss Lab,"), {"authors": "Cy Berg Jr.; Moss Lab"}),
        (ris("TI Moss", "AU Berg, AB", "AN WOS:1"), {"authors": "A.B. Berg"}),
        (
            entry(author="Berg, A. B. and Li, C", **{"unique-id": "WOS:1"}),
            {"authors": "A. B. Berg; C. Li"},
        ),
    ],
)
def test_fields(works, written, expected):
    [work] = works(written)
    assert {key: work[key] for key in expected} == expected


def test_one_key_or_no_key_does_not_make_two_works_one(works):
    assert len(works(entry() + entry(title="Ferns") + entry(volume="2") + entry())) == 3
    assert len(works(ris("TI Editorial", "VL 1") + ris("TI Editorial", "VL 2"))) == 2


SCOPUS = {
    "Authors": "Ruiz Paz A.B., Sample B.",
    "Author(s) ID": "5550000001;5550000002;",
    "Title": "Moss",
    "Year": "2020",
    "Source title": "Ferns",
    "DOI": "10.5555/a",
    "Affiliations": "Moss Univ; Lab, Fern Inst",
    "Authors with affiliations": "Ruiz Paz, A.B., Moss Univ; Sample, B., Lab, Fern Inst",
    "References": "Berg, C., Cited (2019) Ferns, 1, https://doi.org/10.5555/cited; Li, D., More",
    "Correspondence Address": "Sample, B.; Secret Street; email: bo@example.org",
    "Document Type": "Erratum",
}
WOS = {
    "PT": "J",
    "AF": "Ruiz Paz, AB; Sample, Bo",
    "TI": "Moss",
    "SO": "FERNS",
    "PY": "2020",
    "DI": "10.5555/a",
    "C1": "[Ruiz Paz, AB] Moss Univ; [Sample, Bo; Nobody, X] Lab, Fern Inst",
    "OI": "Sample, Bob/0000-0002-1825-0097; Ruiz, Al/0000-0002-1694-233X",
    "CR": "Berg C, 2019, FERNS, V1, P2, DOI 10.5555/cited; Li D, 2018, MORE",
    "RP": "Sample, B (corresponding author), Secret Street",
    "EM": "bo@example.org",
    "DT": "Correction",
}
EMBASE = ris(
    *("T1 Moss", "A1 Ruiz Paz, A.B.", "A1 Sample, B.", "M3 Erratum", "DO 10.5555/a"),
    *("M1 (Ruiz Paz A.B.) Moss Univ", "M1 (Sample B., bo@example.org) Lab, Fern Inst"),
    *("AD B. Sample, Secret Street", "N1 References: Berg (2019) DOI 10.5555/cited; Li"),
    *("L1 file:///home/Secret/a.pdf", "UR file:///home/Secret/a.pdf", "N1 Secret note"),
)
WOS_BIBTEX = entry(
    author="Ruiz Paz, AB and Sample, Bo",
    affiliation="Sample, B (Corresponding Author), Secret Street.\n"
    " Ruiz Paz, AB, Moss Univ.\n Sample, Bo, Lab, Fern Inst.",
    type="Correction",
    file=":/home/Secret/a.pdf:PDF",
    annote="Secret",
    note="Secret, bo@example.org",
    **{"unique-id": "WOS:1", "cited-references": "Li D, 2018.\n Berg C, DOI 10.5555/cited."},
)


@pytest.mark.parametrize(
    "text",
    [table(SCOPUS), table(WOS, delimiter="\t"), EMBASE, WOS_BIBTEX],
    ids=["scopus", "wos", "ris", "bibtex"],
)
def test_affiliations_references_and_genre_are_kept_and_nothing_private(graph, text, folder):
    written = graph(text)
    query = """SELECT ?name ?place {
        ?s <https://dblp.org/rdf/schema#signatureDblpName> ?name ;
           <https://schema.org/affiliation>/<https://schema.org/name> ?place } ORDER BY ?name"""
    found = biblift.to_graph("graph.nt").query(query)
    assert [(str(name)[-6:], str(place)) for name, place in found] == [
        ("iz Paz", "Moss Univ"),
        ("Sample", "Lab, Fern Inst"),
    ]
    assert '/genre> "erratum"' in written
    assert "10.5555/cited" in written.lower()
    assert "233X" not in written
    for output in (written, (folder / "report.json").read_text()):
        assert ("Secret" in output, "bo@" in output) == (False, False)


def test_the_exports_of_two_databases_add_up(works):
    scopus = ris("TI Moss", "DO 10.5555/a", "DB Scopus", "T2 Ferns", "VL 3")
    [work] = works(scopus + ris("TI Moss", "DO 10.5555/a", "AN WOS:1", "T2 Ferns", "SP 7"))
    assert (work["volume"], work["pages"]) == ("3", "7")


def test_a_table_that_was_saved_again(works):
    changed = {
        "Year": "2,020",
        "Volume": "30.0",
        "Authors": "Ruiz\xa0Paz\xa0A.B.",
        "DOI": "10.5555/a\0",
    }
    shouting = {key.upper(): cell for key, cell in (SCOPUS | changed).items()}
    [work] = works(table(shouting).replace("\n", "\r") + " \n")
    assert (work["year"], work["volume"], work["authors"]) == ("2020", "30", "A.B. Ruiz Paz")


def test_correspondence_is_skipped_unnamed(folder):
    zotero = {"Key": "A", "Item Type": "Letter ", "Title": "Secret", "Publication Title": ""}
    letters = {
        "a.bib": "@letter{secret, title = {Secret}}@misc{b, title = {Secret}, type = {E-mail}}",
        "a.ris": ris("TI Secret", "DO 10.5555/secret", kind="PCOMM"),
        "a.csv": table(zotero),
        "b.bib": entry(),
    }
    options = biblift.Options(report="report.json")
    report = biblift.export(fill(folder / "in", letters), "graph.nt", options=options)
    assert (report.exported, report.skipped) == (1, 4)
    for name in ("graph.nt", "report.json"):
        assert "secret" not in (folder / name).read_text().lower()


OWN = "Shelf;Name of the work;DOI\nA1;Moss;10.5555/a\n"


def test_an_unknown_table_is_refused_with_its_columns_and_the_ways_in(works):
    with pytest.raises(biblift.DataError, match=r'"Name of the work".*--mapping.*--doi-file'):
        works(OWN)
    # The columns of a bundled JSON source, whose mapping would misread the cells.
    with pytest.raises(biblift.DataError, match="a table that no mapping knows"):
        works("type,title,author\narticle-journal,Moss,A and B\n")


def test_a_table_goes_through_the_users_mapping(works, folder):
    mapping = """biblift: {source: shelf, recognise: [{has: [Shelf]}]}
mappings:
  work:
    s: urn:shelf:$(Shelf)
    po: {lift:id: $(Shelf), dblp:title: $(Name of the work)}"""
    [work] = works(OWN, mappings=[fill(folder, {"shelf.yml": mapping}) / "shelf.yml"])
    assert work["title"] == "Moss"


RECORDS = [crossref(f"n{number}", author("Ada Alpha", 1)) for number in range(3)]


@pytest.mark.parametrize("name", ["a.bib", "a.ris", "a.csl.json", "a.csv"])
def test_our_own_list_is_read_only_if_it_is_named(folder, name):
    fill(folder, {"in/records.jsonl": lines(RECORDS)})
    before = rows("in")
    biblift.export("in", f"in/{name}")
    fill(folder, {"in/records.jsonl": lines(RECORDS[:1])})
    assert len(rows("in")) == 1
    biblift.export("in/records.jsonl", "again.csv")
    same = [(row["title"], row["authors"], row["doi"], row["type"]) for row in before]
    assert [(x["title"], x["authors"], x["doi"], x["type"]) for x in rows(f"in/{name}")] == same


def test_a_list_among_the_inputs_is_read_and_not_overwritten(folder):
    biblift.export(RECORDS, "ours.bib")
    files = {
        "extended.bib": (folder / "ours.bib").read_text() + entry(),
        "dblp.bib": "@article{DBLP:journals/x/Li20,\n  title        = {Ferns}\n}\n",
        "linked.bib": "@article{DBLP:journals/x/Li21,\n  title = {Old},\n  bibsource = {biblift}}",
        "README.md": "Please cite:\n" + entry(title="Quoted"),
        "extended.bib.bak": entry(title="Old"),
        "strings.bib": '@string{a = "b"}',
    }
    assert len(rows(fill(folder / "in", files))) == 5
    with pytest.raises(biblift.UsageError, match="is both input and output"):
        biblift.export("in", "in/extended.bib")


def test_a_rejected_entry_can_be_corrected_in_the_rejects_file(works, folder):
    works(entry() + entry(title="", doi="10.5555/b"))
    kept = json.loads((folder / "out.rejects.jsonl").read_text())
    kept["record"]["title"] = "Found"
    assert (kept["line"], works(json.dumps(kept))[0]["title"]) == (6, "Found")


def exports():
    if not LISTS.exists():
        return []
    with open(LISTS / "origins.tsv", encoding="utf-8") as file:
        listed = csv.DictReader(file, delimiter="\t")
        return [(x["file"], int(x["records"])) for x in listed if not x["file"].endswith(".json")]


@needs_shared
@pytest.mark.parametrize(("name", "count"), exports())
def test_a_real_export_is_read_whole(name, count, folder):
    report = biblift.export(LISTS / name, "graph.nt", options=biblift.Options(extras=True))
    assert (report.read, report.rejected <= count / 20) == (count, True)
    written = (folder / "graph.nt").read_text(encoding="utf-8")
    assert not any(each in written for each in ("@example.org", "/Users/", "Zotero\\\\storage"))


@needs_shared
@pytest.mark.parametrize("library", "ABCD")
def test_the_forms_of_one_library_give_the_same_works(library):
    # Better BibTeX has put the titles of B in headline case.
    case = str.lower if library == "B" else str
    first, *others = (
        sorted((case(row["title"]), row["authors"], row["year"]) for row in rows(file))
        for file in LISTS.glob(f"same{library}-*")
    )
    assert others
    assert all(each == first for each in others)
