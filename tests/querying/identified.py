"""A graph with preprints and institutions, and what the bundled queries answer on it."""

from pyoxigraph import RdfFormat, Store

from biblift.querying.tokens import with_prefixes

# "Early" is the preprint of "First", and "Draft" that of "Third". "Lone" was published elsewhere.
_TURTLE = """
@prefix : <urn:> .
:ada dblp:creatorName "Ada" ; dblp:primaryCreatorName "Ada" .
:bo a dblp:AmbiguousCreator ; dblp:creatorName "Bo" ; dblp:primaryCreatorName "Bo" .

:early dblp:title "Early" ; dblp:yearOfPublication "2018"^^xsd:gYear ; dct:isVersionOf :first ;
    dblp:authoredBy :ada, :bo ; dblp:createdBy :ada, :bo ; dblp:numberOfCreators 2 ;
    dblp:publishedIn "CoRR" ; dblp:hasSignature :e1, :e2 .
:first dblp:title "First" ; dblp:yearOfPublication "2019"^^xsd:gYear ; cito:cites :early ;
    dblp:authoredBy :ada, :bo ; dblp:createdBy :ada, :bo ; dblp:numberOfCreators 2 ;
    dblp:publishedIn "J" ; dblp:hasSignature :f1, :f2 .
:second dblp:title "Second" ; dblp:yearOfPublication "2020"^^xsd:gYear ;
    dblp:authoredBy :ada ; dblp:createdBy :ada ; dblp:publishedIn "J" ; dblp:hasSignature :s1 ;
    cito:cites :early, :first, <https://doi.org/10.1/X>, :W1 .
:draft dblp:title "Draft" ; dct:isVersionOf :third ; dblp:hasSignature :d1 ;
    cito:cites :first, :second, <https://doi.org/10.1/X> .
:third dblp:title "Third" ; dblp:yearOfPublication "2021"^^xsd:gYear ;
    cito:cites :first, :second, <https://doi.org/10.1/X>, :W1 .
:lone dblp:title "Lone" ; dblp:yearOfPublication "2021"^^xsd:gYear ; dct:isVersionOf :elsewhere ;
    dblp:createdBy :ada ; cito:cites :second .

:e1 dblp:signaturePublication :early ; dblp:signatureInstitution :uni .
:e2 dblp:signaturePublication :early ; dblp:signatureInstitution :tech .
:f1 dblp:signaturePublication :first ; dblp:signatureInstitution :uni ; schema:affiliation :dept .
:f2 dblp:signaturePublication :first ; dblp:signatureInstitution :tech .
:s1 dblp:signaturePublication :second ; dblp:signatureInstitution :uni ; schema:affiliation :far .
:d1 dblp:signaturePublication :draft ; dblp:signatureInstitution :uni .
:ada owl:sameAs :former_ada . :first owl:sameAs :former_first . :uni owl:sameAs :former_uni .
:first schema:interactionStatistic [ schema:userInteractionCount 40 ] .
:early schema:interactionStatistic [ schema:userInteractionCount 7 ] .
:second schema:interactionStatistic [ schema:userInteractionCount 1 ] .
:dept schema:name "Dept. 1" .
:far schema:name "Room 1, Far Lab, Faraway" .
:uni dblp:primaryInstitutionName "Uni" ; dblp:institutionName "Uni", "U. of Example" ;
    dblp:hasLocation [ dblp:countryName "Chile" ] .
:tech dblp:primaryInstitutionName "Tech" ; dblp:institutionName "Tech" ;
    dblp:hasLocation [ dblp:countryName "Peru" ] .
"""
_X = "https://doi.org/10.1/X"
_ADA, _FIRST = {"person": ["Ada"]}, {"work": ["urn:first"]}

# Name -> parameters, and the rows with their cells joined.
WITH_PREPRINTS = {
    "papers-of": (_ADA, ["2021 Lone  lone", "2020 Second J second", "2019 First J first"]),
    "coauthors": (_ADA, ["Bo 1 bo true"]),
    "cited-coauthors": (_ADA, ["Bo 2 40 bo true"]),
    "top-authors": ({}, ["Ada 2 ada false", "Bo 1 bo true"]),
    "venue-authors": ({"venue": ["J", "CoRR"]}, ["Ada 2 ada false", "Bo 1 bo true"]),
    "papers-in": ({"venue": ["J", "CoRR"]}, ["2020 Second second", "2019 First first"]),
    "papers-per-year": ({}, ["2019 1", "2020 1", "2021 2"]),
    "papers-per-venue": ({}, ["J 2019 1", "J 2020 1"]),
    "preprints": ({}, ["2021 Third third Draft draft", "2019 First first Early early"]),
    "most-cited": ({}, ["First 2 40 first", "Second 2 1 second"]),
    "missing-works": ({}, [f"{_X} 2", "W1 2"]),
    "citing": (_FIRST, ["2021 2 Third third", "2020 1 Second second"]),
    "co-citation": (_FIRST, [f" 2 {_X}", " 2 W1", "Second 1 second"]),
    "references": ({"work": ["urn:second"]}, ["First 1 first", f" 1 {_X}", " 1 W1"]),
    # The DOI and the id may be one work, so they count as one.
    "related": ({"work": ["urn:third"]}, ["Second 2 second", "Lone 1 lone"]),
    "h-index": ({}, ["Ada 2 1 ada false", "Bo 1 1 bo true"]),
    "self-citation": ({}, ["Ada 1 4 41 ada false", "Bo 0 2 40 bo true"]),
    "top-institutions": ({}, ["Uni 3 Chile uni", "Tech 1 Peru tech"]),
    "partners": ({"organisation": ["U. of Example"]}, ["Tech 1 tech"]),
    "papers-per-country": ({}, ["Chile 3", "Peru 1"]),
    "country-pairs": ({}, ["Chile Peru 1"]),
    "coauthor-network": ({}, ["ada bo 1 Ada Bo false true"]),
    "citation-network": (
        {},
        [
            "lone second Lone Second 2021 2020",
            "second first Second First 2020 2019",
            "third first Third First 2021 2019",
            "third second Third Second 2021 2020",
        ],
    ),
}


def identified():
    graph = Store()
    graph.load(with_prefixes(_TURTLE), RdfFormat.TURTLE)
    return graph
