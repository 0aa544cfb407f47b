"""--match people, and the corrections and aliases of people with and without it."""

import json
import random
from collections import defaultdict

import pytest

from biblift.resolving.people.likeness import likeness
from biblift.resolving.people.names import parse
from biblift.resolving.people.scoring import Scorer
from tests.invented import (
    BASE,
    Exported,
    assert_closed,
    author,
    authorship,
    crossref,
    openalex,
    orcid,
    person,
    work,
)
from tests.support import needs_shared, run, shared_records, write_lines

CHEMISTS = author("Ottilie Quandt"), author("Bartosz Wrzesniak")
LINGUISTS = author("Ingeborg Tveitan"), author("Casimir Okonjo")


def paper(suffix, name, team=(), number=None, **fields):
    topic = "Zeolite catalysis" if team == CHEMISTS else "Ergative syntax" if team else suffix * 5
    return crossref(suffix, author(name, number), *team, **{"title": [topic]} | fields)


def first_authors(graph, suffixes):
    return [graph.signed(work(each))[0] for each in suffixes]


@pytest.fixture
def export(tmp_path):
    def export(*records, fix=None, match=("people",), **options):
        if fix:
            (tmp_path / "fix.yml").write_text(fix, encoding="utf-8")
            options["corrections"] = tmp_path / "fix.yml"
        graph = Exported(records, match=match, **options)
        assert_closed(graph.bytes)
        assert graph.report.messages == []
        return graph

    return export


TWO_TEAMS = [paper(s, "Wei Wang", CHEMISTS if s in "ab" else LINGUISTS) for s in "abcd"]
either_level = pytest.mark.parametrize("match", [(), ("people",)])


def test_namesakes_are_told_apart_and_say_on_what_they_rest(export):
    graph = export(*TWO_TEAMS)
    a, b, c, d = first_authors(graph, "abcd")
    assert a == b != c == d
    assert a.startswith(f"{BASE}pid/match/wei-wang-")
    assert graph.of_type("AmbiguousCreator") == []
    assert graph[a]["rdfs:comment"][0].startswith("Inferred for 2 signatures from co-authors")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ada Lindqvist", "A. Lindqvist"),
        ("Ada B. Lindqvist", "Lindqvist AB"),
        ("Jürgen Müller", "Juergen Mueller"),
        ("José García", "JOSE GARCIA"),
        ("Xiao-Ming Wang", "Wang Xiaoming"),
        ("Jan van der Berg", "Jan Berg"),
        ("Marta Patiño-Martínez", "Marta Patino"),
        ("F. Richard Lindqvist", "Richard Lindqvist"),
        ("Christopher Lindqvist", "Chris Lindqvist"),
    ],
)
def test_spellings_join(export, one, other):
    a, b = first_authors(export(paper("a", one, CHEMISTS), paper("b", other, CHEMISTS)), "ab")
    assert a == b


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Yan Li", "Yang Li"),
        ("S. van der Meer", "Sonja Meyer"),
        ("Yanping Li", "Yanling Li"),
        ("John A. Doe", "John B. Doe"),
        ("Bo Beta Jr.", "Bo Beta Sr."),
        ("李明", "王明"),
        ("1", "2"),
    ],
)
def test_other_names_never_join(one, other):
    assert likeness(parse(one), parse(other)) is None


def test_an_initial_does_not_bridge_two_given_names(export):
    names = {"a": "Yi Li", "b": "Y. Li", "c": "Yu Li"}
    a, _, c = first_authors(export(*(paper(s, n, CHEMISTS) for s, n in names.items())), "abc")
    assert a != c


def test_a_rare_name_needs_no_more_and_a_common_one_does(export):
    names = dict(zip("abcd", ["Zebulon Quirkhaven"] * 2 + ["Wei Wang"] * 2, strict=True))
    a, b, c, d = first_authors(export(*(paper(s, n) for s, n in names.items())), "abcd")
    assert a == b
    assert c != d


def test_self_citation_is_evidence(export):
    citing = paper("b", "Wei Wang", reference=[{"key": "1", "DOI": "10.5555/a"}])
    assert len(export(paper("a", "Wei Wang"), citing).of_type("Creator")) == 1


def test_a_name_and_several_ids_join_an_orcid_and_the_ids_become_aliases(export):
    team = [authorship(f"{each['given']} {each['family']}") for each in CHEMISTS]
    graph = export(
        paper("a", "Wei Wang", CHEMISTS, 1),
        paper("b", "Wei Wang", CHEMISTS),
        openalex(1, "c", authorship("Wei Wang", 7), *team),
        openalex(2, "d", authorship("Wei Wang", 8), *team),
    )
    assert first_authors(graph, "abcd") == [person(1)] * 4
    assert graph[person(1)]["owl:sameAs"] == [f"{BASE}pid/openalex/A{n}" for n in (7, 8)]
    assert "gives 1 of 4 signatures" in graph[person(1)]["rdfs:comment"][0]


def test_a_signature_that_fits_two_people_stays_in_the_bucket_and_is_put_to_the_user(export):
    records = [paper(s, "Ada Lindqvist", CHEMISTS, n) for s, n in (("a", 1), ("b", 2), ("c", None))]
    graph = export(*records)
    bucket = f"{BASE}pid/name/Ada_Lindqvist"
    assert first_authors(graph, "abc") == [person(1), person(2), bucket]
    assert graph[bucket]["dblp:possibleActualCreator"] == [person(1), person(2)]
    assert "10.5555/c#Ada Lindqvist" in str(graph.report.to_json())
    answered = export(*records, fix=f"- same: ['10.5555/c#Ada Lindqvist', {orcid(2)}]")
    assert first_authors(answered, "abc") == [person(1), person(2), person(2)]


def test_later_papers_keep_an_iri_and_earlier_ones_do_with_the_identities_file(export, tmp_path):
    early, middle, late = (
        paper(s, "Wei Wang", CHEMISTS, year=2000 + n) for n, s in enumerate("cba")
    )
    [iri] = first_authors(export(middle, identities=tmp_path / "ids"), "b")
    assert first_authors(export(middle, late), "ab") == [iri] * 2
    assert iri not in export(early, middle)
    assert first_authors(export(early, middle, identities=tmp_path / "ids"), "bc") == [iri] * 2


def test_later_namesakes_leave_a_person_of_one_paper_their_iri(export):
    first = paper("a", "Ada Lindqvist", CHEMISTS, year=2000)
    later = [paper(s, "Ada Lindqvist", CHEMISTS, n) for s, n in (("b", 1), ("c", 2))]
    assert first_authors(export(first, *later), "a") == first_authors(export(first), "a")


def test_of_a_parted_person_the_larger_part_keeps_the_iri(export, tmp_path):
    records = [paper(s, "Wei Wang", CHEMISTS) for s in "abc"]
    [iri] = set(first_authors(export(*records, identities=tmp_path / "ids"), "abc"))
    records[0] = paper("a", "Wei Wang", LINGUISTS)
    a, b, c = first_authors(export(*records, identities=tmp_path / "ids"), "abc")
    assert a != b == c == iri


def test_explain_gives_the_weights_of_joins_and_of_pairs_kept_apart(tmp_path):
    write_lines(tmp_path / "works.jsonl", TWO_TEAMS)
    done = run("explain", "10.5555/a", "works.jsonl", "--match", "people", cwd=tmp_path)
    text = " ".join(done.stdout.split())
    assert "10.5555/a#Wei Wang and 10.5555/b#Wei Wang are one person, by a score of" in text
    assert "10.5555/a#Wei Wang and 10.5555/c#Wei Wang stay apart with a score of" in text


def tangle(seed):
    """Few names in many spellings, with ORCIDs that contradict what co-authors suggest."""
    pick = random.Random(seed)
    names = [
        "Ada Quirk",
        "A. Quirk",
        "Quirk Ada",
        "Ada Berta Quirk",
        "Berta Quirk",
        "Ada Quirk-Lund",
    ]
    records = []
    for n in range(60):
        numbers = pick.sample([1, 2, 3, *[None] * 12], pick.randint(1, 3))
        people = [author(pick.choice(names), number) for number in numbers]
        records.append(crossref(f"p{n}", *people, *pick.choice([CHEMISTS, LINGUISTS, ()])))
    return records


@pytest.mark.parametrize("seed", range(4))
def test_hard_limits_hold_for_whole_clusters_in_any_order(export, seed):
    records, fix = tangle(seed), "- different: ['10.5555/p1#1', '10.5555/p2#1', '10.5555/p3#1']"
    graph = export(*records, fix=fix)
    assert export(*random.Random(seed).sample(records, 60), fix=fix).bytes == graph.bytes
    assert len(set(first_authors(graph, ["p1", "p2", "p3"]))) == 3
    people, orcids = set(graph.of_type("Person")), defaultdict(set)
    for paper_ in (work(f"p{n}") for n in range(60)):
        signed = [each for each in graph.signed(paper_) if each in people]
        assert len(signed) == len(set(signed))
        for who, stated in zip(
            graph.signed(paper_), graph.signed(paper_, "dblp:signatureOrcid"), strict=True
        ):
            orcids[who] |= {stated} - {None}
    assert max(map(len, orcids.values())) == 1
    assert len(people) < 60


def test_comparisons_grow_with_a_block_and_not_with_its_square(export, monkeypatch):
    compare, compared = Scorer.compare, []
    monkeypatch.setattr(Scorer, "compare", lambda *pair: compared.append(1) or compare(*pair))
    export(*(crossref(f"p{n}", author("Wei Wang"), title=["On"]) for n in range(600)))
    assert 600 < len(compared) < 600 * 20


@either_level
def test_corrections_part_two_signatures_of_one_name_or_id(export, match):
    records = [openalex(n, s, authorship("Ada Quirk", 7)) for n, s in enumerate("ab", 1)]
    records += [paper(s, "Bo Quandary", CHEMISTS) for s in "cd"]
    fix = "- different: ['10.5555/a#1', '10.5555/b#1']\n- different: ['10.5555/c#1', '10.5555/d#1']"
    assert len(set(first_authors(export(*records, fix=fix, match=match), "abcd"))) == 4


@either_level
def test_a_correction_parts_an_author_id_from_an_orcid(export, match):
    records = [openalex(n, s, authorship("Ada Quirk", 7, n - 1)) for n, s in enumerate("ab", 1)]
    graph = export(*records, fix=f"- different: ['openalex:A7', {orcid(1)}]", match=match)
    assert first_authors(graph, "ab") == [f"{BASE}pid/openalex/A7", person(1)]


@either_level
def test_a_signature_moves_alone(export, match):
    fix = f"- {{work: 10.5555/a, creator: Wei Wang, set: {{person: {orcid(1)}}}}}"
    graph = export(*TWO_TEAMS[:2], paper("e", "Wei Wang", LINGUISTS, 1), fix=fix, match=match)
    a, b, e = first_authors(graph, "abe")
    assert b != a == e == person(1)


@pytest.mark.parametrize("other", ["Wei Wang", "Wen Wang"])
@pytest.mark.parametrize("number", [None, 1])
def test_an_answer_on_two_signatures_joins_their_people_whole(export, other, number):
    records = *TWO_TEAMS[:2], paper("c", other, LINGUISTS, number), paper("d", other, LINGUISTS)
    graph = export(*records, fix=f"- same: ['10.5555/a#Wei Wang', '10.5555/c#{other}']")
    assert len(set(first_authors(graph, "abcd"))) == 1


def test_an_answer_on_two_signatures_does_not_join_two_orcids(export):
    known = paper("e", "Wei Wang", CHEMISTS, 1), paper("f", "Wei Wang", LINGUISTS, 2)
    graph = export(*TWO_TEAMS, *known, fix="- same: ['10.5555/a#Wei Wang', '10.5555/c#Wei Wang']")
    a, c, e, f = first_authors(graph, "acef")
    assert a == c
    assert (e, f) == (person(1), person(2))


NAMESAKES = {"Hui Li", "Qing Li", "Bin Wang", "Jing Yang"}


def people_by_signature(graph):
    """The signatures as corrections name them."""
    return {
        f"{subject.removeprefix(f'{BASE}rec/doi/')}#{name}": creator
        for subject in graph.of_type("Publication")
        for name, creator in zip(
            graph.signed(subject, "dblp:signatureDblpName"), graph.signed(subject), strict=True
        )
        if "/pid/match/" in creator
    }


@needs_shared
@pytest.mark.parametrize(("answer", "people"), [("same", 1), ("different", 2)])
def test_answers_hold_for_all_papers_of_real_namesakes(export, answer, people):
    """Matching is greedy, so among many namesakes a small push leads to other clusters."""
    records = [
        each
        for each in shared_records("identity/people-dblp-hard/records.jsonl.gz")
        if any(f"{a.get('given')} {a.get('family')}" in NAMESAKES for a in each.get("author", ()))
    ]
    graph = export(*records)
    before, answered = people_by_signature(graph), {}
    [doubts] = [each for each in graph.report.to_json()["doubts"] if each["kind"] == "people"]
    for pair in doubts["pairs"]:
        names = [side["name"] for side in pair["sides"]]
        two = frozenset(map(before.get, names))
        if None not in two and all(map(two.isdisjoint, answered)):
            answered[two] = f"- {answer}: {json.dumps(names)}\n"
    assert len(answered) > 10
    after = people_by_signature(export(*records, fix="".join(answered.values())))
    for two in answered:
        assert len({after.get(name) for name, was in before.items() if was in two}) == people


@either_level
def test_a_person_gets_the_users_name_and_iri(export, match):
    fix = f"- {{person: {orcid(1)}, set: {{name: Ada Q, iri: 'https://staff.example/ada'}}}}"
    graph = export(paper("a", "Ada Quirk", number=1), fix=fix, match=match)
    [pinned] = graph.of_type("Person")
    assert (pinned, graph[pinned]["rdfs:label"]) == ("https://staff.example/ada", ["Ada Q"])
    assert graph[pinned]["owl:sameAs"] == [person(1)]
    assert graph[pinned]["dblp:orcid"] == [f"https://orcid.org/{orcid(1)}"]


@pytest.mark.parametrize("by_iri", [False, True])
def test_an_inferred_person_is_pinned_by_a_signature_or_by_iri(export, by_iri, tmp_path):
    [iri] = first_authors(export(*TWO_TEAMS, identities=tmp_path / "ids"), "b")
    subject = iri if by_iri else "10.5555/b#1"
    fix = f"- {{person: '{subject}', set: {{name: Wang Wei, iri: 'urn:staff:1'}}}}"
    for options in ({}, *[{"identities": tmp_path / "ids"}] * 2):
        graph = export(*TWO_TEAMS, fix=fix, **options)
        assert [each == "urn:staff:1" for each in first_authors(graph, "abcd")] == [1, 1, 0, 0]
        assert graph["urn:staff:1"]["rdfs:label"] == ["Wang Wei"]
    assert iri in graph["urn:staff:1"]["owl:sameAs"]


@pytest.mark.parametrize(
    ("uses", "name"),
    [
        ({"Ada Quirk": 5, "Ada Quirk Professor": 2}, "Ada Quirk"),
        ({"A. Quirk": 5, "Ada Quirk": 2, "Adda Quirk": 1}, "Ada Quirk"),
        ({"Jose Garcia": 3, "José García": 1}, "José García"),
    ],
)
def test_a_person_has_the_usual_name_in_full(export, uses, name):
    names = [each for each, count in uses.items() for _ in range(count)]
    graph = export(*(crossref(n, author(each, 1)) for n, each in enumerate(names)), match=())
    assert graph[person(1)]["dblp:primaryCreatorName"] == [name]


def test_an_id_or_name_that_leads_to_one_person_is_an_alias(export):
    graph = export(
        crossref("a", author("Ada Quirk")),
        openalex(1, "a", authorship("Ada Quirk", 7, 1)),
        *(openalex(n, f"p{n}", authorship("Bo Beta", 8, n)) for n in (2, 3)),
        match=(),
    )
    assert graph[person(1)]["owl:sameAs"] == [f"{BASE}pid/name/Ada_Quirk", f"{BASE}pid/openalex/A7"]
    assert graph[person(2)]["owl:sameAs"] == graph[person(3)]["owl:sameAs"] == []


DBLP = """@prefix dblp: <https://dblp.org/rdf/schema#> .
<https://dblp.org/rec/x/{0}> a dblp:Article ; dblp:title "T." ;
    dblp:doi <https://doi.org/10.5555/{0}> ; dblp:hasSignature <urn:s{0}> .
<urn:s{0}> a dblp:AuthorSignature ; dblp:signatureOrdinal 1 ; dblp:signatureDblpName "Wei Wang" ;
    dblp:signatureCreator <https://dblp.org/pid/1/{1}> .
"""


def test_kept_iris_point_to_dblps_people(export, tmp_path):
    (tmp_path / "dblp.ttl").write_text("".join(map(DBLP.format, "ABCD", "1123")))
    records = [paper(s, "Wei Wang", number=1 if s == "d" else None) for s in "abcd"]
    options = {"link_dblp": tmp_path / "dblp.ttl", "keep_iris": True}
    theirs = [f"https://dblp.org/pid/1/{n}" for n in "1123"]
    graph = export(*records, match=(), **options)
    assert graph[person(1)]["owl:sameAs"] == theirs[3:]
    assert graph[f"{BASE}pid/name/Wei_Wang"]["dblp:possibleActualCreator"] == theirs[1:3]
    graph = export(*records, **options)
    people = first_authors(graph, "abcd")
    assert [graph[each]["owl:sameAs"] for each in people] == [[each] for each in theirs]
    assert len(set(people)) == 3
