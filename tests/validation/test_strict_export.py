"""`export --strict` accepts house shapes exactly when `validate` accepts the graph with them."""

import random

import pytest

import biblift
from tests.invented import author, authorship, crossref, isbn, issn, openalex, work
from tests.validation import samples


def paper(suffix, *authors, volume, **fields):
    return crossref(
        suffix,
        *authors,
        type="proceedings-article",
        container_title=[f"Proceedings of the Workshop on Things {volume}"],
        ISBN=[isbn(volume)],
        **fields,
    )


def cites(*suffixes):
    return [{"DOI": f"10.5555/{suffix}"} for suffix in suffixes]


# Much of what the graph says about one of these works is known only from another.
RECORDS = [
    crossref(
        "a",
        author("Ada Lovelace", 1, "Analytical Society"),
        container_title=["Journal of Things"],
        ISSN=[issn(1), issn(2)],
        reference=cites("b", "c"),
    ),
    crossref("b", author("Alan Turing", 2), ISSN=[issn(2)], reference=cites("a")),
    paper("c", author("Alan Turing", 2), volume=1, reference=cites("a")),
    paper("d", author("Ada Lovelace", 1), volume=2),
    crossref(
        "volume",
        type="proceedings",
        title=["Proceedings of the Workshop on Things 2"],
        ISBN=[isbn(2)],
    ),
    crossref(
        "chapter",
        author("Ada Lovelace", 1),
        type="book-chapter",
        container_title=["The Book of Things"],
        ISBN=[isbn(3)],
    ),
    crossref(
        "book", author("Alan Turing", 2), type="book", title=["The Book of Things"], ISBN=[isbn(3)]
    ),
    openalex(1, "e", authorship("Grace Hopper", 7, 3, ("Navy", "00example1"))),
    openalex(2, "f", authorship("Grace Hopper", 7), referenced_works=["https://openalex.org/W1"]),
]

TARGETS = [
    *(
        f"sh:targetClass {kind}"
        for kind in (
            *("dblp:Publication", "dblp:Article", "dblp:Inproceedings", "dblp:Incollection"),
            *("dblp:Editorship", "dblp:Signature", "dblp:Person", "dblp:Stream"),
            "schema:Organization",
        )
    ),
    "sh:targetSubjectsOf cito:cites",
    f"sh:targetNode <{work('f')}>",
]
CREATOR = [
    "sh:class dblp:Person",
    "sh:class dblp:Group",
    'sh:pattern "/pid/orcid/"',
    "sh:property [ sh:path dblp:orcid ; sh:minCount 1 ]",
    "sh:property [ sh:path dblp:affiliation ; sh:maxCount 0 ]",
]
LINKS = {
    "dblp:authoredBy": CREATOR,
    "dblp:signatureCreator": CREATOR,
    "cito:cites": [
        'sh:pattern "^https://doi.org/"',
        'sh:pattern "/rec/doi/"',
        "sh:class dblp:Publication",
        "sh:class dblp:Article",
        "sh:node [ sh:property [ sh:path dblp:title ; sh:minCount 1 ] ]",
    ],
    "dblp:publishedAsPartOf": [
        "sh:class dblp:Publication",
        "sh:class dblp:Editorship",
        "sh:class dblp:Book",
        'sh:pattern "/isbn/"',
        "sh:property [ sh:path dblp:doi ; sh:minCount 1 ]",
    ],
    "dblp:publishedInStream": [
        "sh:class dblp:Journal",
        "sh:class dblp:Conference",
        "sh:or ( [ sh:class dblp:Journal ] [ sh:class dblp:Conference ] )",
        f'sh:not [ sh:pattern "{issn(2)}" ]',
        "sh:property [ sh:path dblp:issn ; sh:maxCount 1 ]",
    ],
    "schema:affiliation": ["sh:class schema:Organization", 'sh:pattern "ror.org"'],
    "dblp:hasSignature": [
        "sh:property [ sh:path dblp:signatureOrcid ; sh:minCount 1 ]",
        'sh:property [ sh:path dblp:signatureCreator ; sh:pattern "/pid/orcid/" ]',
        "sh:property [ sh:path ( dblp:signatureCreator rdf:type ) ; sh:hasValue dblp:Person ]",
    ],
}
COUNTED = [
    *LINKS,
    *("dblp:doi", "dblp:issn", "dblp:orcid", "dblp:publishedInJournal", "dblp:listedOnTocPage"),
    "( dblp:publishedAsPartOf dblp:isbn )",
    "[ sh:inversePath cito:cites ]",
    "[ sh:inversePath dblp:authoredBy ]",
    "[ sh:oneOrMorePath cito:cites ]",
]
PATTERNS = [
    "$this dblp:authoredBy ?who FILTER NOT EXISTS { ?who a dblp:Person }",
    "$this dblp:authoredBy ?who FILTER NOT EXISTS { ?who dblp:orcid ?id }",
    "$this dblp:publishedAsPartOf ?whole . ?whole a dblp:Book",
    "$this cito:cites ?cited FILTER(!CONTAINS(STR(?cited), '/rec/'))",
    "$this cito:cites/cito:cites $this",
]


def random_shape(draw):
    key = draw.choice(sorted(LINKS))
    said = draw.choice(LINKS[key])
    said = draw.choice([said, said, f"sh:not [ {said} ]"])
    count = draw.choice(["sh:minCount 1", "sh:maxCount 0", "sh:maxCount 1"])
    query = f"PREFIX dblp: <{samples.PREFIXES['dblp']}> PREFIX cito: <{samples.PREFIXES['cito']}>"
    query += f" SELECT $this {{ {draw.choice(PATTERNS)} }}"
    target = draw.choice(TARGETS)
    return draw.choice(
        [
            f"sh:targetObjectsOf {key} ; {said}",
            f"sh:targetSubjectsOf {key} ; sh:property [ sh:path {key} ; {said} ]",
            f"{target} ; sh:property [ sh:path {key} ; {said} ]",
            f"{target} ; sh:property [ sh:path {key} ; sh:severity sh:Warning ; {said} ]",
            f"{target} ; sh:property [ sh:path {draw.choice(COUNTED)} ; {count} ]",
            f'{target} ; sh:sparql [ sh:select "{query}" ]',
        ]
    )


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    path = tmp_path_factory.mktemp("strict") / "plain.nt"
    biblift.export(RECORDS, path, options=biblift.Options(strict=True, jobs=1))
    return path


def verdicts(graph, shape):
    """Whether `export --strict` succeeds with a shape, and whether `validate` accepts the graph."""
    shapes = samples.turtle(graph.with_name("house.ttl"), f"ex:House {shape} .")
    output = graph.with_name("strict.nt")
    output.unlink(missing_ok=True)
    options = biblift.Options(shapes=[shapes], strict=True, jobs=1)
    try:
        biblift.export(RECORDS, output, options=options)
    except biblift.DataError:
        assert not output.exists()
    else:
        assert output.read_bytes() == graph.read_bytes()
    return output.exists(), biblift.validate(graph, shapes=shapes).passed


def on(kind, path, said):
    return f"sh:targetClass {kind} ; sh:property [ sh:path {path} ; {said} ]"


@pytest.mark.parametrize(
    ("shape", "accepted"),
    [
        (on("dblp:Inproceedings", "cito:cites", 'sh:pattern "^https://doi.org/"'), False),
        (on("dblp:Publication", "dblp:authoredBy", 'sh:pattern "/pid/orcid/"'), True),
        (on("dblp:Editorship", "dblp:doi", "sh:minCount 1"), False),
        (on("dblp:Incollection", "dblp:publishedAsPartOf", "sh:class dblp:Book"), True),
        (on("dblp:Editorship", "dblp:publishedInStream", "sh:class dblp:Conference"), True),
        (on("dblp:Person", "[ sh:inversePath dblp:authoredBy ]", "sh:maxCount 2"), False),
    ],
)
def test_shapes_see_the_final_statements(graph, shape, accepted):
    assert verdicts(graph, shape) == (accepted, accepted)


def test_random_shapes_get_one_verdict(graph):
    draw = random.Random(0)
    results = {shape: verdicts(graph, shape) for shape in (random_shape(draw) for _ in range(40))}
    assert [shape for shape, (strict, valid) in results.items() if strict != valid] == []
    accepted = sum(valid for _, valid in results.values())
    assert min(accepted, len(results) - accepted) >= 10
