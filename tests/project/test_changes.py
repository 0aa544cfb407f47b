"""What an update says that it has changed."""

import shutil

from tests.invented import author, authorship, openalex
from tests.project.keeping import BASE, iri, paper, title


def fields(project):
    return {(x["field"], str(x["old"]), str(x["new"])) for x in project.changes()["changed"]}


def test_two_new_works_and_one_removed(project):
    cites = [{"DOI": "10.5555/p20"}, {"DOI": "10.5555/p19"}]
    project.save("c.jsonl", [paper(30, reference=cites)])
    project.update()
    project.save("b.jsonl", map(paper, [*range(10, 19), 20, 21]))
    before = project.files()

    shown = project.update("--dry-run")
    assert project.files() == before
    assert "2 works added, 1 removed." in shown.stderr
    assert f"{title(19)}.\n    {iri(19)}\n    its record is no longer read from" in shown.stdout

    assert "2 works added, 1 removed." in project.update().stderr
    assert project.changed() == {"added": {iri(20), iri(21)}, "removed": {iri(19)}}
    assert shown.stdout in project.run("changes").stdout
    assert "no longer read from records/b.jsonl" in (project / "report.html").read_text()


def test_an_update_that_changes_nothing_says_so_and_touches_nothing(project):
    before = project.files()
    assert "No work changed." in project.update().stderr
    assert (project.changed(), project.files()) == ({}, before)
    assert len(project.changed("--since", "2020")["added"]) == 20
    assert project.changed("--since", "2999-01-01") == {}


def test_each_change_is_told_once(project):
    ada = author("Ada Numberb", 2)
    edited = [
        paper(0, page="1-8", year=2021),
        paper(1, ada, author("Ben Brook", 40)),
        paper(2, author("Ada Numberc", 3, "Example Institute")),
        paper(3, type="book-chapter"),
        paper(4, reference=[{"DOI": "10.5555/p5"}]),
    ]
    project.save("a.jsonl", [*edited, *map(paper, range(5, 10))])
    project.update()
    assert project.changed() == {"changed": set(map(iri, range(5)))}
    assert fields(project) == {
        ("year", "2020", "2021"),
        ("pages", "None", "1-8"),
        ("authors", "['Ada Numberb']", "['Ada Numberb', 'Ben Brook']"),
        ("affiliation of Ada Numberc", "None", "org/example-institute"),
        ("type", "Article", "Incollection"),
        ("references", "None", "10.5555/p5"),
    }
    assert 'authors: gained "Ben Brook"' in project.run("changes").stdout


def test_a_work_that_gains_a_doi_is_the_same_work(project):
    project.save("c.jsonl", [openalex(7, None, title=title(30))])
    project.update()
    project.save("c.jsonl", [openalex(7, "p30", title=title(30))])
    project.update()
    assert fields(project) == {
        ("DOI", "None", "10.5555/p30"),
        ("IRI", f"{BASE}rec/openalex/W7", iri(30)),
    }
    assert f"<{iri(30)}> <http://www.w3.org/2002/07/owl#sameAs> <{BASE}rec/openalex/W7>" in (
        project.graph()
    )


def test_a_copy_of_a_work_is_joined_and_not_added(project):
    copy = {"id": "x", "type": "article-journal", "title": title(1), "issued": {"raw": "2020"}}
    project.save("c.json", [[copy | {"author": [{"given": "Ada", "family": "Numberb"}]}]])
    project.update()
    assert project.changed() == {"joined": {iri(1)}}


def test_why_a_work_was_removed(project):
    gone = [paper(0, title=[]), paper(1, type="component"), paper(2)]
    project.save("a.jsonl", [*gone, *map(paper, range(3, 9))])
    project.save("c.jsonl", [paper(9)])
    project.update()
    reasons = {x["publication"]: x["why"] for x in project.changes()["removed"]}
    (project / "records" / "c.jsonl").unlink()
    (project / "corrections.yml").write_text("- {work: 10.5555/p2, drop: true}")
    project.update()
    reasons |= {x["publication"]: x["why"] for x in project.changes()["removed"]}
    assert reasons == {
        iri(0): "rejected: it has no title",
        iri(1): "skipped: component",
        iri(2): "dropped by a correction",
        iri(9): "its file records/c.jsonl is missing",
    }


def test_a_doubtful_pair_is_new_once(project):
    for number, name in ((1, "Ada Numberb"), (2, "Ada Numberc")):
        longer = f"{title(number)} in Chile"
        project.save(f"{number}.jsonl", [openalex(number, None, authorship(name), title=longer)])
        assert "1 new doubtful pair" in project.update().stderr
        [doubt] = project.changes()["doubts"]
        assert (doubt["kind"], sorted(doubt["sides"])) == ("works", [title(number), longer])


def test_people_who_are_joined(project):
    project.save("c.jsonl", [paper(30, author("Ben Brook")), paper(31, author("Cora Dale"))])
    project.update()
    (project / "answers.yml").write_text("- same: [Ben Brook, Cora Dale]")
    project.update()
    [change] = project.changes()["changed"]
    assert change["field"].startswith("person of ")
    assert (change["old"][-8:], change["new"][-9:]) == ("(1 work)", "(2 works)")


def test_a_title_cannot_steer_the_terminal(project):
    project.save("c.jsonl", [paper(30, title=["Red \x9b31m \x1b[31m ferns"])])
    said = project.update().stderr + project.run("changes").stdout
    assert "ferns" in said
    assert {"\x1b", "\x9b"}.isdisjoint(said)


def test_an_entry_of_a_list_keeps_its_iri_through_a_new_key_and_a_doi(project):
    def save(key, more=""):
        entry = f"title = {{On Ferns}}, author = {{Brook, Ben}}, year = 2020, {more}"
        (project / "records" / "mine.bib").write_text(f"@article{{{key}, {entry}}}")
        project.update()
        graph = project.graph()
        shutil.rmtree(project / ".biblift")
        changes = project.changed(), fields(project)
        project.update()
        assert project.graph() == graph
        return changes

    first, second = (f"{BASE}rec/bibtex/{key}/on-ferns" for key in ("ferns", "brook2020"))
    save("ferns")
    assert save("brook2020") == ({"changed": {second}}, {("IRI", first, second)})
    assert save("brook2020", "doi = {10.5555/p30}")[0] == {"changed": {iri(30)}}
    same_as = "<http://www.w3.org/2002/07/owl#sameAs>"
    assert {f"<{iri(30)}> {same_as} <{each}>" for each in (first, second)} <= project.graph()


def test_a_removed_entry_leaves_its_iri_to_no_namesake(project):
    def entry(key, volume):
        facts = f"year = 2020, journal = {{Fern Letters}}, volume = {volume}, pages = {volume}"
        return f"@article{{{key}, title = {{Editorial}}, author = {{Brook, Ben}}, {facts}}}\n"

    for text in (entry("one", 1) + entry("two", 2), entry("two", 2) + entry("three", 3)):
        (project / "records" / "mine.bib").write_text(text)
        project.update()
    one, three = (f"{BASE}rec/bibtex/{key}/editorial" for key in ("one", "three"))
    assert project.changed() == {"removed": {one}, "added": {three}}
    assert not any("bibtex/one" in each for each in project.graph())


def test_the_works_of_an_rdf_input_count_too(project):
    file, works = project / "records" / "more.ttl", {f"urn:work:{n}" for n in range(6)}
    statements = "a dblp:Publication, dblp:Article ; dblp:title 'Ferns.' ."
    text = "".join(f"<{each}> {statements}\n" for each in sorted(works))
    file.write_text(f"@prefix dblp: <https://dblp.org/rdf/schema#> .\n{text}")
    project.update()
    assert project.changed() == {"added": works}
    file.write_text(file.read_text().replace("Ferns", "Moss", 1))
    project.update()
    assert fields(project) == {("title", "Ferns.", "Moss.")}
    file.unlink()
    assert "6 of the 26 works would go" in project.update(status=2).stderr
