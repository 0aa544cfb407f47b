"""An invented graph with what matching adds: preprints, aliases, inferred people, institutions."""

from tests.invented import BASE, author, crossref, issn
from tests.support import write_lines

ROR = "https://ror.org/05abcde12"
INFERRED = "/pid/match/grace-hedge"
LU_LUS = 20
"""How many people have "Lu Lu" in their name, and more papers than Lu Lu."""

_UNIVERSITY = {"name": "Thistle University", "id": [{"id": ROR, "id-type": "ROR"}]}
_IDA = author("Ida Thorn", 1) | {"affiliation": [_UNIVERSITY]}

_TURTLE = f"""
@base <{BASE}> .
@prefix cito: <http://purl.org/spar/cito/> .
@prefix dblp: <https://dblp.org/rdf/schema#> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix schema: <https://schema.org/> .

<dataset> dct:title "Hedgerow Papers" ; dct:description "All about hedges." ;
    dct:publisher <dataset/publisher> ; dct:license <https://example.org/licence> .
<dataset/publisher> schema:name "Thistle Library" .

<rec/doi/10.5555/draft> dct:isVersionOf <rec/doi/10.5555/hedges> .
<rec/doi/10.5555/hedges> owl:sameAs <rec/openalex/W9> ; schema:funder <funder/1>, <{ROR}> ;
    cito:cites <https://openalex.org/W1>, <https://openalex.org/W2> .
<rec/doi/10.5555/formula> dblp:publishedIn "AoH" .
<funder/1> a schema:Organization ; schema:name "Thistle University" .

<{ROR}> a dblp:Institution ; dblp:primaryInstitutionName "Thistle University" ;
    dblp:hasLocation <place/gb> .
<place/gb> dblp:countryName "Scotland" ; dblp:cityName "Perth" .
<https://ror.org/04ers2y35> a dblp:Institution .
<inst/moor> a dblp:Institution ; dblp:primaryInstitutionName "Moor College" .
<rec/doi/10.5555/hedges#a2> dblp:signatureInstitution <inst/moor> .

<{INFERRED[1:]}> a dblp:Creator, dblp:Person ; owl:sameAs <pid/openalex/A9> ;
    dblp:primaryCreatorName "Grace Hedge" ; dblp:creatorName "Grace Hedge" ;
    rdfs:comment "Inferred from 2 signatures that share a co-author." .
<rec/doi/10.5555/formula> dblp:authoredBy <{INFERRED[1:]}> .
<urn:example:odd> <urn:example:text> "bell\\u0007\\r" ; <urn:example:1> "no XML name" .
"""


def _records():
    cited = [{"DOI": f"10.5555/{each}"} for each in ("draft", "x", "y", "z")]
    journal = {"ISSN": [issn(1)], "container_title": ["Annals of Hedging"]}
    conference = {
        "type": "proceedings-article",
        "container_title": ["Proceedings of the Conference on Kelp and Duck Diets (KDD)"],
    }
    yield crossref(
        "hedges",
        _IDA,
        author("Grace Hedge"),
        title=["Hedges of Perth"],
        year=2021,
        reference=cited[1:],
        relation={"has-preprint": [{"id-type": "arxiv", "id": "2101.00001"}]},
        **journal,
    )
    yield crossref("draft", _IDA, title=["Early Hedging"], type="posted-content")
    yield crossref("formula", author("Lu Lu"), title=["=1+1 Hedges"], reference=cited, **journal)
    for year in range(2010, 2020):
        crowd = (author(f"Lu Lu {chr(65 + number)}o") for number in range(LU_LUS))
        yield crossref(f"kelp{year}", *crowd, year=year, **conference)


def write_inputs(folder):
    (folder / "more.ttl").write_text(_TURTLE, encoding="utf-8")
    return write_lines(folder / "works.jsonl", _records()), folder / "more.ttl"
