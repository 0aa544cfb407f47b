"""Nothing that users share has what is private in their records. That is spelt "covert" here."""

import copy
import json

import pytest

import biblift
from biblift.mapping.privacy import publishable
from tests.sources.invented import (
    BASE,
    SOURCES,
    Exported,
    Person,
    Work,
    crossref,
    csl,
    datacite,
    dblp,
    openalex,
    orcid,
    zotero,
)
from tests.support import EXAMPLES, write_lines

ALL_SOURCES = [*SOURCES.values(), zotero, orcid]


def leaks(records, tmp_path, outputs=("graph.nt",), **settings):
    """The lines with a secret, of all that an export writes and says, but for its rejects."""
    shared = tmp_path / "shared"
    shared.mkdir(exist_ok=True)
    inputs = write_lines(tmp_path / "records.jsonl", records)
    said = []
    for output, report in zip(outputs, ["report.json", *["report.html"] * 9], strict=False):
        options = biblift.Options(
            extras=True,
            match="all",
            report=shared / report,
            identities=shared / "identities.jsonl",
            rejects=tmp_path / "rejects.jsonl",
            **settings,
        )
        said.append(biblift.export(inputs, shared / output, options=options).summary())
    said += [file.read_text("utf-8") for file in shared.iterdir()]
    lines = "\n".join(said).replace(str(tmp_path), "").splitlines()
    return [line for line in lines if "covert" in line.lower()]


def _places(value, path=()):
    if isinstance(value, str):
        yield path
    elif isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 1)):
            yield from _places(value[key], (*path, key))


def spoilt(record, spoil):
    """A work of its own for each text in the record, with that text spoilt."""
    for number, (*path, last) in enumerate(_places(record)):
        text = json.dumps(record).replace("10.5555/", f"10.5555/{number}.")
        for own in ("10.1109/", "10.1145/", "10.1073/", "openalex.org/W", '"KEY', "Example"):
            text = text.replace(own, f"{own}{number}")
        inner = made = json.loads(text.replace("0" * 39, f"{number:039}"))
        for key in path:
            inner = inner[key]
        inner[last] = spoil(inner[last])
        yield made | ({"put-code": number} if "put-code" in made else {})


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: f"{text} covert@uni.example",
        lambda _: "covert@uni.example",
        lambda text: f"{text if '/' in text else 'https://a.example/p'}?token=covert",
    ],
    ids=["with an address", "only an address", "a token"],
)
def test_no_field_of_any_source_leaks(spoil, tmp_path):
    work = Work(authors=[Person("Ada", "Example", id="7")], pages="3-9", cites=["10.5555/a"])
    records = [source(work) for source in ALL_SOURCES]
    unkeyed = Work(doi="")
    records += [csl(unkeyed) | {"id": "1", "URL": "https://a.example/"}, zotero(unkeyed, key=None)]
    for name in ("crossref-fdl-2023.json", "openalex-nas-2017.json"):
        real = json.loads((EXAMPLES / name).read_bytes())
        records.append(real.get("message", real))
    made = [each for record in records for each in spoilt(record, spoil)]
    found = leaks([crossref(Work()), *made], tmp_path)
    assert not found, "\n".join(found)


def test_what_is_private_is_in_no_format_nor_report(tmp_path):
    def private(number):
        return Work(title=f"Covert {number}", doi=f"10.5555/covert.{number}", number=number)

    draft = datacite(Work(title="Covert", doi="10.5555/draft"))
    draft["attributes"]["state"] = "draft"
    unnamed = Work(title="Covert letter", doi="", authors=[Person("Ada", "Covert")])
    named = Work(doi="10.5555/b", authors=[Person("Ada", "Example <covert@uni.example>")])
    records = [
        crossref(named),
        orcid(private(1)) | {"visibility": "limited"},
        orcid(private(2)) | {"visibility": "PRIVATE"},
        *(zotero(private(3), itemType=kind) for kind in ("email", "letter", "instantMessage")),
        zotero(unnamed, itemType="email", key=None),
        csl(unnamed) | {"type": "personal_communication", "id": "covert2020"},
        draft,
        {"error": "Forbidden", "message": "https://api.example/works?api_key=covert is wrong"},
    ]
    outputs = ("graph.ttl", "graph.jsonld", "works.bib", "works.ris", "works.csv", "w.csl.json")
    assert leaks(records, tmp_path, outputs) == []
    assert json.loads((tmp_path / "shared/report.json").read_bytes())["records"]["skipped"] == 8


def test_a_work_that_its_owner_has_hidden_since_goes(tmp_path):
    public = orcid(Work(title="Covert lichens", doi="10.5555/covert"))
    summary = copy.deepcopy(public) | {"visibility": "private", "contributors": None}
    summary["last-modified-date"]["value"] += 1
    assert leaks([public, summary, crossref(Work())], tmp_path) == []


def test_a_users_mapping_need_not_clean_names_and_links(tmp_path):
    mapping = tmp_path / "shelf.yml"
    mapping.write_text("""
version: 2
biblift: {source: shelf, recognise: [{has: [mark]}], include: [shared.yml]}
fields: {pub: "https://shelf.example/$(mark)"}
mappings:
  work: {s: $(pub), po: {lift:id: $(mark), dblp:title: Ferns, lift:landingPage: $(link)}}
  writers: {use: creators, for: $(by), with: {fullName: $($)}}
""")
    record = {"mark": "1", "link": "https://a.example/?sig=covert", "by": ["Ada covert@a.org"]}
    assert leaks([record], tmp_path, mappings=[mapping]) == []
    assert '"Ada: Ferns."' in (tmp_path / "shared/graph.nt").read_text()


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("Mosston, UK. Electronic address: a.b@uni.ac.uk.", "Mosston, UK."),
        ("Mosston, Orvania;e-mail:Ada@uni.cz; Bo@uni.cz", "Mosston, Orvania"),
        ("Mosston University (ada@uni.berlin.example), Orvania", "Mosston University, Orvania"),
        ("ada@uni.edu, Mosston", "Mosston"),
        ("Mosston {ada, bo}@cs.uni.de", "Mosston"),
        ("Mosston (Orvania) ada. example 51 @ uni. ac. za", "Mosston (Orvania)"),
        ("Mosston, ada[at]uni.de", "Mosston"),
        ("Mosston ada@uni.ac.zaSearch", "Mosston Search"),
        ("Mosston, ADA@UNI.DE", "Mosston"),
        ("Mosston. E-mail: ada@uni.swiss", "Mosston."),
        ("Mosston ada&#64;uni.org", "Mosston"),
    ],
)
def test_an_affiliation_keeps_all_but_the_address(written, kept, tmp_path):
    record = crossref(Work())
    record["author"][0]["affiliation"] = [{"name": written}]
    Exported([record], tmp_path).check({"affiliations": [[kept]], "noted": "e-mail"})


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("p?ticket=ST-1-abc&id=7", "p?id=7"),
        ("p?id=7&Expires=1&Signature=a~b&Key-Pair-Id=K#page=2", "p?id=7#page=2"),
        ("p.pdf;jsessionid=25918C.node1?sequence=1", "p.pdf?sequence=1"),
        ("p?casa_token=a:b", "p"),
        ("p?key=Example21&code=0f8fad5b-d9cb-469f-a165-70867728950e", "p?key=Example21"),
        ("p?to=ada%40uni.example&id=7", "p?id=7"),
        ("in?url=https%3A%2F%2Fb.example%2F%3Ftoken%3D1", "in?url=https%3A%2F%2Fb.example%2F"),
    ],
)
def test_a_link_keeps_all_but_its_secrets(written, kept, tmp_path):
    link, work = f"https://a.example/{written}", Work(doi="")
    hit = dblp(work)
    hit["info"]["ee"] = link
    records = [
        csl(work) | {"URL": link, "id": link},
        zotero(work, url=link),
        orcid(work) | {"url": {"value": link}},
        openalex(work) | {"primary_location": {"landing_page_url": link}},
        hit,
    ]
    works = Exported(records, tmp_path).works.values()
    assert [each["primaryDocumentPage"] for each in works] == [[f"https://a.example/{kept}"]] * 5


def test_works_whose_ids_differ_only_in_a_secret_stay_two(tmp_path):
    records = [
        csl(Work(title=title, doi="")) | {"id": f"https://a.example/?token=covert{title}"}
        for title in ("Ferns", "Mosses")
    ]
    assert leaks(records, tmp_path) == []
    assert len(Exported(records, tmp_path).works) == 2


@pytest.mark.parametrize(
    "text",
    [
        "A survey of models@run.time",
        "Fe3O4@SiO2.A study of Au@Ag.In water",
        "Precision@10. It works @ scale. In short",
        "When token=1 and x&signature=2",
        "https://medium.example/@ada/on-ferns?page=2&session=3",
    ],
)
def test_what_only_looks_private_stays(text):
    assert publishable(text) == text


def test_an_earlier_identities_file_brings_nothing_back(tmp_path):
    place = "mosston-covert-uni-example"
    signers = [
        [
            "Ada Example",
            f"<{BASE}pid/name/Ada_Example>",
            *([f"<{BASE}{x}/{place}>"] for x in ("inst", "org")),
        ],
        ["Bo Sample covert@a.org", f"<{BASE}pid/name/Bo_Sample_covert%40a.org>"],
    ]
    link = "csl/https://a.example/?token=covert"
    lines = [
        {"format": "biblift-identities", "version": 1, "base": BASE},
        {
            "is": "work",
            "id": "10.5555/fern",
            "work": f"<{BASE}rec/doi/10.5555/fern>",
            "signers": signers,
        },
        {"is": "work", "id": link, "work": f"<{BASE}rec/{link.replace('?', '%3F')}>"},
        {"is": "alias", "former": f"<{BASE}pid/name/covert%40a.org>", "current": signers[0][1]},
    ]
    (tmp_path / "shared").mkdir()
    write_lines(tmp_path / "shared/identities.jsonl", lines)
    record = crossref(Work(authors=[Person("Ada", "Example"), Person("Bo", "Sample covert@a.org")]))
    record["author"][0]["affiliation"] = [{"name": "Mosston, covert@uni.example"}]
    assert leaks([record], tmp_path) == []
