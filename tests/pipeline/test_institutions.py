"""Institutions: as records state them, as `--match institutions` infers them, and ROR's dump."""

import json
import zipfile

import pyoxigraph
import pytest

from biblift.rdf.terms import PREFIXES
from tests.invented import BASE, Exported, assert_closed, author, crossref, openalex, work
from tests.support import SHARED, needs_shared, run, write_lines

MOSSLAND, OTHER = "https://ror.org/04ers2y35", "https://ror.org/05abcde12"
INST = f"{BASE}inst/"


def paper(suffix, affiliation):
    """An affiliation is a text, or a text and a ROR id."""
    name, ror = affiliation if isinstance(affiliation, tuple) else (affiliation, None)
    entry = {"name": name} | ({"id": [{"id": ror, "id-type": "ROR"}]} if ror else {})
    return crossref(suffix, author("Ilka Tarnow") | {"affiliation": [entry]})


def exported(*affiliations, **options):
    """The graph, and for each affiliation its institutions."""
    graph = Exported([paper(*each) for each in enumerate(affiliations)], **options)
    assert_closed(graph.bytes)
    found = [graph[f"{work(n)}#a1"]["dblp:signatureInstitution"] for n in range(len(affiliations))]
    assert {term for terms in found for term in terms} == set(graph.of_type("Institution"))
    return graph, found


def matched(*affiliations, **options):
    return exported(*affiliations, match="institutions", **options)[1]


def country_of(graph, institution):
    [location] = graph[institution]["dblp:hasLocation"]
    return graph[location]["dblp:countryName"]


@needs_shared
def test_the_shared_cases():
    lines = (SHARED / "cases" / "records.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if case["topic"] == "institutions"]
    assert cases
    for case in cases:
        store = pyoxigraph.Store()
        store.load(Exported(case["records"]).bytes, pyoxigraph.RdfFormat.N_TRIPLES)
        assert store.query(f"ASK {{ {case['ask']} }}", prefixes=PREFIXES), case["name"]


def test_an_exact_name_joins_the_one_ror_institution_that_has_it():
    graph, found = exported(("Mossland University", MOSSLAND), "MOSSLAND UNIVERSITY")
    assert found == [[MOSSLAND]] * 2
    assert graph[MOSSLAND]["owl:sameAs"] == [f"{INST}mossland-university"]
    assert graph.signed(work(1), "schema:affiliation") == [f"{BASE}org/mossland-university"]


@pytest.mark.parametrize(
    "stated",
    [
        [("Mossland University", MOSSLAND), ("Mossland University", OTHER)],
        [("Department of Physics", MOSSLAND)],
    ],
)
def test_a_name_that_tells_no_institution_joins_none(stated):
    assert exported(*stated, stated[0][0])[1][-1][0].startswith(INST)


def test_a_ror_id_is_no_name():
    graph, found = exported((None, MOSSLAND))
    assert found == [[MOSSLAND]]
    assert list(graph[MOSSLAND]) == ["rdf:type"]


def test_a_funder_is_the_node_of_its_institution_and_names_it():
    funded = openalex(1, "funded", funders=[{"display_name": "Mossland Fund", "ror": MOSSLAND}])
    graph = Exported([funded, paper(0, (None, MOSSLAND))], extras=True)
    assert graph[work("funded")]["schema:funder"] == graph.of_type("Institution") == [MOSSLAND]
    assert graph[MOSSLAND]["dblp:primaryInstitutionName"] == ["Mossland Fund"]


SPELLINGS = [
    "Mossland University, Wallton, Germany",
    "2Dept. of Bryology, Univ. of Mossland, 12 Stone Road, 28359 Wallton",
    "aUniversität Mossland#TAB#",
    "School of Computer ScienceMossland University Wallton Germany",
    "Department of Bryology Mossland University",
    "Mossland University School of Medicine. E-mail: ilka@example.org",
]


def test_spellings_meet_only_under_the_flag():
    graph, found = exported(*SPELLINGS, match="institutions")
    assert found == [[f"{INST}mossland-university"]] * len(SPELLINGS)
    assert country_of(graph, found[0][0]) == ["Germany"]
    assert f"{INST}department-of-bryology-mossland-university" in graph[found[0][0]]["owl:sameAs"]
    assert len(exported(*SPELLINGS)[0].of_type("Institution")) == len(SPELLINGS)


def test_spellings_lead_to_the_ror_id_that_another_record_knows():
    assert matched(("Mossland University", MOSSLAND), *SPELLINGS) == [[MOSSLAND]] * 7


def test_the_order_of_records_changes_nothing():
    records = [paper(*each) for each in enumerate([*SPELLINGS, "Mossland Univ., Chile"])]
    forward, backward = (Exported(each, match="institutions") for each in (records, records[::-1]))
    assert forward.bytes == backward.bytes


@pytest.mark.parametrize(
    "texts",
    [
        ("Mossland University", "Mossland University of Science and Technology"),
        ("University of Mossland", "Department of Physics Medical University of Mossland"),
        ("Mossland University, USA", "Mossland University, China"),
        ("University of California, Berkeley", "University of California, Davis"),
        ("Institute of Physics, Prague", "Institute of Physics, Belgrade"),
        ("University of Miami", "Miami University"),
        ("University of South Australia", "University of South Africa"),
    ],
)
def test_lookalikes_stay_apart(texts):
    one, other = matched(*texts)
    assert one != other


def test_an_acronym_is_its_name():
    assert len({each[0] for each in matched("TU Delft", "Delft University of Technology")}) == 1


def test_the_country_is_the_last_one_of_the_address():
    graph, [[found]] = exported("Mossland University, St Lucia, Australia", match="institutions")
    assert country_of(graph, found) == ["Australia"]


def test_a_parent_is_found_by_its_sources_id():
    def signed(number, ror, *lineage):
        ids = [f"https://openalex.org/I{each}" for each in (number, *lineage)]
        institution = {"id": ids[0], "display_name": f"No. {number}", "ror": ror, "lineage": ids}
        return {"raw_author_name": "Ilka Tarnow", "author": {}, "institutions": [institution]}

    records = [openalex(1, "a", signed(1, MOSSLAND, 2, 3)), openalex(2, "b", signed(2, OTHER))]
    assert Exported(records)[MOSSLAND]["schema:parentOrganization"] == [OTHER]


def test_one_text_names_several():
    [found] = matched("Mossland University and University of Wallton; Lichen Systems Inc., USA")
    names = ["mossland-university", "university-of-wallton", "lichen-systems-inc"]
    assert found == [INST + name for name in names]


def corrections(folder, *entries):
    (folder / "fix.yml").write_text(json.dumps({"version": 1, "corrections": entries}))
    return folder / "fix.yml"


def test_corrections_join_and_name_without_the_flag(tmp_path):
    file = corrections(
        tmp_path,
        {"same": ["MLU", MOSSLAND, OTHER], "kind": "institutions"},
        {"institution": MOSSLAND, "set": {"name": "University of Mossland"}},
    )
    graph, found = exported(
        "MLU", ("Mossland U", MOSSLAND), ("Old College", OTHER), corrections=file
    )
    assert found == [[MOSSLAND]] * 3
    assert graph[MOSSLAND]["dblp:primaryInstitutionName"] == ["University of Mossland"]
    assert graph[MOSSLAND]["owl:sameAs"] == [OTHER, f"{INST}mlu"]
    assert "matches nothing" not in json.dumps(graph.report.to_json())


def test_a_correction_parts_a_name_wherever_it_stands(tmp_path):
    names = ["Mossland University", "University of Mossland"]
    file = corrections(tmp_path, {"different": names, "kind": "institutions"})
    stated = names[0], MOSSLAND
    found = matched(stated, SPELLINGS[0], names[1], f"Dept. of Law, {names[1]}", corrections=file)
    assert found == [[MOSSLAND]] * 2 + [[f"{INST}university-of-mossland"]] * 2


def test_a_doubtful_pair_goes_to_the_review_until_it_is_decided(tmp_path):
    texts = "Mossland University, Germany", "Mossland University Nordhaven, Germany"
    terms = [f"{INST}mossland-university", f"{INST}mossland-university-nordhaven"]
    graph, found = exported(*texts, match="institutions")
    assert found == [[term] for term in terms]
    assert terms[1] in json.dumps(graph.report.to_json())
    file = corrections(tmp_path, {"same": terms})
    graph, found = exported(*texts, match="institutions", corrections=file)
    assert found == [terms[:1]] * 2
    assert terms[1] not in json.dumps(graph.report.to_json())


def test_explain_gives_the_evidence(tmp_path):
    records = write_lines(tmp_path / "works.jsonl", [paper(0, SPELLINGS[1])])
    assert "same words +3" in run("explain", "10.5555/0", records, "--match", "institutions").stdout


def organisation(ror, country, **fields):
    place = {"name": "Wallton", "country_code": country, "country_subdivision_name": "Stonia"}
    return {
        "id": ror,
        "locations": [{"geonames_id": 1, "geonames_details": place}],
        "names": [
            {"value": "Hochschule am Moos", "types": ["label"], "lang": "de"},
            {"value": "MLU", "types": ["acronym"], "lang": None},
            {"value": "Mossland University", "types": ["label", "ror_display"], "lang": "en"},
        ],
        "status": "active",
    } | fields


def dump(folder, *organisations):
    """Zipped as the releases that hold both versions of the schema."""
    with zipfile.ZipFile(folder / "ror.zip", "w") as archive:
        archive.writestr("v1.50-ror-data.json", json.dumps([{"id": MOSSLAND, "name": "Old"}]))
        archive.writestr("v1.50-ror-data_schema_v2.json", json.dumps(organisations))
    return folder / "ror.zip"


def test_rors_dump_gives_names_places_and_parents(tmp_path):
    above = [{"type": "parent", "id": OTHER, "label": "Mossland"}]
    withdrawn = organisation("https://ror.org/06abcde12", "DE", status="withdrawn")
    file = dump(tmp_path, organisation(MOSSLAND, "DE", relationships=above), withdrawn)
    graph, found = exported((None, MOSSLAND), "Hochschule am Moos", ror_data=file)
    assert found == [[MOSSLAND]] * 2
    assert graph[MOSSLAND]["dblp:institutionName"] == ["Mossland University", "Hochschule am Moos"]
    assert graph[MOSSLAND]["schema:parentOrganization"] == [OTHER]
    assert graph[f"{BASE}loc/de/stonia/wallton"]["rdfs:label"] == ["Wallton, Stonia, Germany"]


def test_rors_dump_describes_the_parents_that_no_work_names(tmp_path):
    def unit(ror, name, parent):
        names, above = [{"value": name, "types": ["ror_display"]}], {"type": "parent", "id": parent}
        return organisation(ror, "DE", names=names, relationships=[above])

    top = "https://ror.org/06abcde12"
    units = unit(MOSSLAND, "Lab", OTHER), unit(OTHER, "Centre", top), unit(top, "Society", OTHER)
    graph = Exported([paper(0, (None, MOSSLAND))], ror_data=dump(tmp_path, *units), strict=True)
    assert graph[OTHER]["schema:parentOrganization"] == [top]
    assert graph[top]["dblp:primaryInstitutionName"] == ["Society"]


def test_the_country_tells_namesakes_in_ror_apart(tmp_path):
    file = tmp_path / "ror.json"
    file.write_text(json.dumps([organisation(MOSSLAND, "DE"), organisation(OTHER, "CL")]))
    found = matched(SPELLINGS[0], "MLU, Chile", "Mossland University", ror_data=file)
    assert found == [[MOSSLAND], [OTHER], [f"{INST}mossland-university"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"id,name\n{MOSSLAND},Mossland", "no JSON list"),
        (json.dumps([{"id": MOSSLAND, "name": "Mossland"}]), "before 1.45"),
        (json.dumps([organisation(MOSSLAND, "DE")])[:-9], "truncated"),
        (json.dumps([organisation(MOSSLAND, "DE", names=7)]), "$[0].names"),
    ],
)
def test_another_file_is_refused(tmp_path, content, cause):
    (tmp_path / "ror.json").write_text(content)
    records = write_lines(tmp_path / "works.jsonl", [paper(0, "Mossland")])
    done = run("export", records, "--ror-data", tmp_path / "ror.json", "-o", tmp_path / "graph.nt")
    assert done.returncode
    assert cause in done.stderr
    assert not (tmp_path / "graph.nt").exists()
