"""Institutions: as records state them, as `--match institutions` infers them, and ROR's dump."""

import gzip
import json
import lzma
import zipfile

import pyoxigraph
import pytest

import biblift
from biblift.errors import UsageError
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
        ("National University of Singapore", "National University of Ireland"),
        ("University of Chicago Chicago Illinois USA", "University of Illinois, Chicago, USA"),
        ("Harlow University, St. Anne, USA", "University of Harlow, Seaton, USA"),
        ("National Moss, Fern, and Reed Institute", "Orvan Rock, Soil, and Reed Institute"),
        ("Istituto Italiano di Tecnologia (IIT), Genova", "IIT, Genova, India"),
        ("IIT Italy", "Indian Institute of Technology, India"),
        ("UCL, Belgium", "University College London"),
        ("Mossland University", "Mossland University Medical Center"),
        ("Dept. of Law, University of California", "Dept. of Art, University of California"),
        ("Federal University of São, Paulo", "Federal University of São Carlos"),
    ],
)
def test_lookalikes_stay_apart(texts):
    one, other = matched(*texts)
    assert one != other


@pytest.mark.parametrize(
    "texts",
    [
        ("CHU de Valmont, France", "Centre Hospitalier Universitaire Valmont"),
        ("Universitätsklinikum Moosbach", "Moosbach University Hospital"),
        ("Max Delbrück Center", "Max Delbrueck Centre"),
        ("Harlow University, Seaton", "University of Harlow, Seaton"),
        ("Harlow University, Seaton", "University of Harlow"),
        ("ETH Zürich", "Department of Biology, ETH Zurich"),
        ("Yale University", "Department of Surgery, Yale School of Medicine"),
        ("Istituto Italiano di Tecnologia (IIT)", "Italian Institute of Technology, Genoa"),
        ("IIT Kanpur", "Indian Institute of Technology (IIT), Kanpur, India"),
        ("Mossland University", "School of Botany Mossland University West Wallton OH USA"),
        ("Mossland University", "Mossland University 4 Department of Botany, , Wallton"),
        ("Mossland University of Art", "Mossland University of Art Mossland Germany"),
        ("University of Mossland", "University of Mossland Tarnow School of Medicine"),
        ("University of Mossland", "Dept. of Soil, Air and Water Sciences University of Mossland"),
        ("Università di Muschio", "Istituto di Fisica dell'Università di Muschio"),
        ("UCSD", "University of California, San Diego School of Medicine"),
    ],
)
def test_forms_of_one_name_meet(texts):
    one, other = matched(*texts)
    assert len(one) == 1
    assert one == other


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Mossland University of Posts and Telecommunications Research Center", None),
        ("National Moss, Fern, and Lichen Institute", None),
        ("National Moss, Fern and Lichen Institute", None),
        ("Institute of Moss, Fern and Lichen", None),
        ("Mossland Polytechnic Institute", None),
        ("Boston Consulting Group", None),
        ("Wallton, Chile and Mossland University, Peru", ["Mossland University"]),
        ("Mossland University, University Park, PA", ["Mossland University"]),
        ("Academy for Advanced Moss, Mossland University", ["Mossland University"]),
        ("Instituto Musgo (CSIC), Spain", ["Instituto Musgo", "CSIC"]),
        ("Independent Researcher; Mossland University", ["Mossland University"]),
    ],
)
def test_a_name_is_read_whole(text, names):
    graph, [found] = exported(text, match="institutions")
    whole = text.removesuffix(" Research Center")
    assert [graph[each]["dblp:primaryInstitutionName"][0] for each in found] == (names or [whole])


NOWHERE = [
    "Independent Researcher",
    "Freelance writer, London, UK",
    "Unaffiliated",
    "Chercheur indépendant",
    "Senior Member, IEEE",
    "Department of Physics",
    "Dept. of Bryology, Faculty of Science",
    "School of Medicine",
    "Germany",
]


@pytest.mark.parametrize("text", NOWHERE)
def test_what_is_no_institution_stays_an_affiliation(text):
    graph = Exported([paper(0, text)], match="institutions", strict=True)
    assert not graph.of_type("Institution")
    [organisation] = graph.signed(work(0), "schema:affiliation")
    assert graph[organisation]["schema:name"] == [text]


@pytest.mark.parametrize("name", ["graph.ttl", "graph.jsonld"])
def test_a_signature_without_an_institution_is_written_in_every_syntax(tmp_path, name):
    papers = [paper(number, text) for number, text in enumerate(NOWHERE)]
    for each in (name, "graph.nt"):
        biblift.export(papers, tmp_path / each)
    assert set(pyoxigraph.parse(path=tmp_path / name)) == set(
        pyoxigraph.parse(path=tmp_path / "graph.nt")
    )


def test_a_correction_places_a_bare_department(tmp_path):
    file = corrections(tmp_path, {"same": [NOWHERE[3], MOSSLAND], "kind": "institutions"})
    assert matched(NOWHERE[3], corrections=file) == [[MOSSLAND]]


def test_a_campus_is_told_by_the_name_that_ror_has():
    stated = ("University of Orvania", MOSSLAND), ("University of Orvania–Southport", OTHER)
    texts = "Dept. of Botany, University of Orvania, Southport, USA", "Univ. of Orvania, Northfield"
    assert matched(*stated, *texts)[2:] == [[OTHER], [MOSSLAND]]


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


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress])
def test_rors_dump_may_be_compressed(tmp_path, compress):
    file = tmp_path / "ror.json.z"
    file.write_bytes(compress(json.dumps([organisation(MOSSLAND, "RU")]).encode()))
    graph, found = exported("Mossland University", ror_data=file, match="institutions")
    assert found == [[MOSSLAND]]
    assert country_of(graph, MOSSLAND) == ["Russia"]
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(UsageError, match="cut off"):
        exported("Mossland University", ror_data=file, match="institutions")


def succeeded(ror, successor, status="withdrawn"):
    names = [{"value": f"Moss College {ror[-9:]}", "types": ["ror_display"]}]
    link = {"type": "successor", "id": successor}
    return organisation(ror, "DE", status=status, names=names, relationships=[link])


@pytest.mark.parametrize("match", ["works", "institutions"])
def test_a_withdrawn_record_leads_to_its_successor(tmp_path, match):
    first, closed, circular = (f"https://ror.org/0{n}abcde12" for n in (6, 7, 8))
    chain = succeeded(first, OTHER), succeeded(OTHER, MOSSLAND), organisation(MOSSLAND, "DE")
    others = succeeded(closed, MOSSLAND, "inactive"), succeeded(circular, circular)
    stated = [(None, each) for each in (first, closed, circular)]
    file = dump(tmp_path, *chain, *others)
    graph, found = exported(*stated, "Moss College 06abcde12", ror_data=file, match=match)
    assert found == [[MOSSLAND], [closed], [circular], [MOSSLAND]]
    assert graph[MOSSLAND]["dblp:primaryInstitutionName"] == ["Mossland University"]


def test_an_active_record_goes_before_an_inactive_namesake(tmp_path):
    file = dump(
        tmp_path, organisation(MOSSLAND, "DE", status="inactive"), organisation(OTHER, "DE")
    )
    assert matched("Mossland University", SPELLINGS[0], ror_data=file) == [[OTHER]] * 2


def test_the_town_tells_namesakes_in_ror_apart(tmp_path):
    place = {"geonames_details": {"name": "Seaton", "country_code": "DE"}}
    file = dump(
        tmp_path, organisation(MOSSLAND, "DE"), organisation(OTHER, "DE", locations=[place])
    )
    found = matched(SPELLINGS[0], "Mossland University, Seaton, Germany", ror_data=file)
    assert found == [[MOSSLAND], [OTHER]]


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
