"""The rule files that the release took still have their effect."""

import json
import re

import pytest

import biblift
from biblift.files import MAPPINGS as BUNDLED
from tests.compatibility.files import BASE, MADE, MAPPINGS, RECORDS, WRITTEN
from tests.invented import crossref, openalex
from tests.support import EXAMPLES, run

RELEASED_MAPPINGS = [MADE / "mappings" / f"{name}.yml" for name in MAPPINGS]
ONE_WORK = MADE / "sources.jsonl"
FERN, MOSS, SPORE = (f"<rec/doi/10.5555/{name}>" for name in ("fern", "moss", "spore"))
ADA = "<pid/orcid/0000-0002-1825-0097>"

_PROLOGUE = f"""
    BASE <{BASE}>
    PREFIX bibtex: <http://purl.org/net/nknouf/ns/bibtex#>
    PREFIX cito: <http://purl.org/spar/cito/>
    PREFIX dblp: <https://dblp.org/rdf/schema#>
    PREFIX schema: <https://schema.org/>
"""


def graph_of(inputs, **options):
    return biblift.to_graph(inputs, options=biblift.Options(match="none", **options))


def has(graph, pattern):
    return graph.query(f"{_PROLOGUE} ASK {{ {pattern} }}").askAnswer


def test_the_released_mappings_take_the_place_of_the_bundled_ones():
    flags = [each for file in RELEASED_MAPPINGS for each in ("--mapping", file.name)]
    done = run("explain", "10.5555/fern", ONE_WORK, *flags, cwd=MADE / "mappings")
    assert set(re.findall(r"rule (\S+)\.yml:", done.stdout)) == set(MAPPINGS), done.stderr


@pytest.mark.parametrize("line", ONE_WORK.read_text().splitlines(), ids=range(len(MAPPINGS)))
def test_each_released_mapping_maps_its_source(line):
    graph = graph_of(json.loads(line), mappings=RELEASED_MAPPINGS, extras=True)
    assert has(
        graph,
        f"""{FERN} a dblp:Article ; dblp:title "On Ferns." ; dblp:pagination "1-9" ;
            dblp:yearOfPublication "2020"^^xsd:gYear ; dblp:publishedIn "Fernology" ;
            dblp:numberOfCreators 2 ;
            dblp:hasSignature [ dblp:signatureOrdinal 2 ; dblp:signatureDblpName "Ben Example" ]""",
    )
    assert has(graph, f"{FERN} dblp:authoredBy {ADA}") == ("0000-0002-1825-0097" in line)
    assert has(graph, f"{FERN} cito:cites ?cited") == ("10.5555/moss" in line)


def test_the_released_mappings_take_real_records(tmp_path):
    options = biblift.Options(mappings=RELEASED_MAPPINGS, extras=True, strict=True)
    report = biblift.export(EXAMPLES, tmp_path / "graph.nt", options=options)
    assert report.exported == biblift.export(EXAMPLES, tmp_path / "bundled.nt").exported > 0


def published_in(title, suffix="a", kind="proceedings-article"):
    return crossref(suffix, type=kind, container_title=[title])


@pytest.mark.parametrize(
    ("record", "name"),
    [
        pytest.param(
            published_in("Journal of Ferns", kind="journal-article"), "Ferns J.", id="journals"
        ),
        pytest.param(
            published_in("Pteridology Today", kind="journal-article"), "Pterid. Today", id="words"
        ),
        pytest.param(
            crossref("a", type="book", container_title=["Lecture Notes in Lichens"]),
            "LNL",
            id="series",
        ),
        pytest.param(
            published_in("Gathering on Mosses"), "Example GOM", id="conferences and names"
        ),
        pytest.param(published_in("Old Gathering (OLDGOM)"), "Example GOM", id="aliases"),
        pytest.param(published_in("Some Papers", "gom.2020.1"), "Example GOM", id="dois"),
    ],
)
def test_each_part_of_a_venue_table_names_a_venue(record, name):
    named = f'?work dblp:doi ?doi ; dblp:publishedIn "{name}"'
    assert has(graph_of(record, mappings=[WRITTEN / "venues.yml"]), named)
    assert not has(graph_of(record), named)


@pytest.fixture(scope="module")
def plain():
    return graph_of(RECORDS)


def test_each_part_of_a_merge_policy_decides(plain, tmp_path):
    cites = {"referenced_works": ["https://openalex.org/W2"]}
    records = [json.loads(line) for line in RECORDS.read_text().splitlines()]
    records = [record | cites if "authorships" in record else record for record in records]
    report = tmp_path / "report.json"
    graph = graph_of(records, mappings=[WRITTEN / "policy.yml"], report=report)

    assert has(graph, f'{FERN} dblp:yearOfPublication "2021"^^xsd:gYear'), "precedence"
    assert has(graph, f'{FERN} dblp:title "Ferns of Zürich." ; dblp:numberOfCreators 3'), "except"
    assert has(graph, f"{FERN} cito:cites <rec/openalex/W2>")
    for part, lost in {"union": f"cito:cites {MOSS}", "depends": "dblp:pagination ?any"}.items():
        assert has(plain, f"{FERN} {lost}")
        assert not has(graph, f"{FERN} {lost}"), part
    causes = {finding["cause"] for finding in json.loads(report.read_text())["findings"]}
    assert causes & {"heading", "title", "year"} == {"heading"}, "compare"


@pytest.fixture(scope="module")
def corrected():
    return graph_of(RECORDS, corrections=WRITTEN / "corrections.yml")


@pytest.mark.parametrize(
    "pattern",
    [
        f"""{FERN} dblp:title "Ferns, Corrected." ; dblp:yearOfPublication "2019"^^xsd:gYear ;
            dblp:monthOfPublication "--04"^^xsd:gMonth ; dblp:publicationNote "A note" ;
            dblp:publishedInJournalVolume "77" ; dblp:publishedInJournalVolumeIssue "7" ;
            dblp:publishedInStream/dblp:issn <urn:issn:2049-3630> ; cito:cites {MOSS}""",
        f"""{MOSS} dblp:publishedIn "MOSS" ; dblp:yearOfEvent "2018"^^xsd:gYear ;
            dblp:pagination "5-6" ; cito:cites {SPORE}""",
        f"""{SPORE} dblp:bibtexType bibtex:Phdthesis ; dblp:authoredBy <pid/name/Eve_Example> ;
            dblp:thesisAcceptedBySchool "Example University" ; dblp:numberOfCreators 1""",
        """<rec/doi/10.5555/untitled> a dblp:Book ; dblp:publishedBy "Example Press" ;
            dblp:publishedInSeries "Fern Studies" ; dblp:isbn <urn:isbn:9780000000019>""",
        "<rec/doi/10.5555/figure> a dblp:Editorship ; dblp:editedBy <pid/name/Fay_Example>",
        '<rec/openalex/W2> dblp:publishedIn "Mycology" ; a dblp:Withdrawn',
        """?signature dblp:signatureDblpName "Benedict Example" ; dblp:signatureOrdinal 2 ;
            dblp:signatureCreator <pid/orcid/0000-0002-1694-233X> ;
            schema:affiliation [ schema:name "Example Institute" ]""",
        f"{MOSS} dblp:authoredBy <pid/name/Ada_Example>, <pid/openalex/A9>",
        f"<rec/openalex/W2> dblp:authoredBy {ADA}",
        f"<rec/doi/10.5555/lichen> dblp:authoredBy {ADA}",
        "<rec/openalex/W2> dblp:authoredBy <https://dblp.org/pid/00/example>",
    ],
    ids=lambda pattern: " ".join(pattern.split()[:3]),
)
def test_corrections_set_and_join(pattern, plain, corrected):
    assert has(corrected, pattern)
    assert not has(plain, pattern)


@pytest.mark.parametrize(
    "pattern",
    [
        f"{FERN} cito:cites <https://doi.org/10.5555/ELSEWHERE>",
        f"{SPORE} dblp:pagination ?pages",
        "<rec/doi/10.5555/weed> ?property ?value",
        f"{FERN} dblp:authoredBy <pid/name/Cy_Example>",
        f"{MOSS} dblp:authoredBy {ADA}",
    ],
)
def test_corrections_remove_and_drop(pattern, plain, corrected):
    assert has(plain, pattern)
    assert not has(corrected, pattern)


def test_corrections_may_be_a_bare_list(corrected, tmp_path):
    entries = (WRITTEN / "corrections.yml").read_text().partition("corrections:\n")[2]
    (tmp_path / "list.yml").write_text(entries)
    assert set(graph_of(RECORDS, corrections=tmp_path / "list.yml")) == set(corrected)


def test_shared_rules_that_state_a_former_iri_give_the_same_graph(tmp_path):
    name = "      schema:name: fn:label($(funderName))\n"
    former = "      lift:formerIri: fn:funder($(funderName)) if fn:ror($(funderId))\n"
    shared = (BUNDLED / "shared.yml").read_text()
    assert name in shared
    (tmp_path / "shared.yml").write_text(shared.replace(name, name + former))
    (tmp_path / "openalex.yml").write_text((BUNDLED / "openalex.yml").read_text())
    funder = {"display_name": "Fern Trust", "ror": "https://ror.org/04ers2y35"}
    record = openalex(1, "a", funders=[funder])
    graph = graph_of(record, mappings=[tmp_path / "openalex.yml"], extras=True)
    assert has(graph, f'<{funder["ror"]}> schema:name "Fern Trust"')
    assert set(graph) == set(graph_of(record, extras=True))
