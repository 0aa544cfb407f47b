"""A year of a department's list, against the simulated APIs and a real Oxigraph."""

import subprocess
import threading
from contextlib import ExitStack
from xml.etree import ElementTree

import pytest

from tests.fetching.stand_in import ROR, Crossref, OpenAlex
from tests.invented import author
from tests.project.keeping import BASE, Folder, iri, paper, title, triples
from tests.pushing.targets import Target, changes_data
from tests.servers import Answer, find_program, oxigraph_server
from tests.serving.running import serving
from tests.support import BIBLIFT

SETTINGS = """
[[fetch]]
source = "crossref"
ror = "{ror}"
api = "{crossref}"
retries = 0

[[fetch]]
source = "openalex"
ror = "{ror}"
api = "{openalex}"
retries = 0
prune = true

[push]
to = "{to}"
graph = "{graph}"
retries = 0
"""


def fetched(number):
    return f"{BASE}rec/doi/10.5555/w{number}"


class Department:
    def __init__(self, tmp_path, stack):
        self.crossref = stack.enter_context(Crossref([]).serving())
        self.openalex = stack.enter_context(OpenAlex([]).serving())
        url = stack.enter_context(oxigraph_server(None))
        self.endpoint = stack.enter_context(Target(url, "oxigraph", tmp_path).proxied())
        self.folder = Folder(tmp_path / "list").init()
        self.folder.set('outputs = ["graph.ttl", "works.bib"]')
        self.folder.set(
            SETTINGS.lstrip().format(
                ror=ROR,
                crossref=self.crossref.url,
                openalex=self.openalex.url,
                to=self.endpoint.to,
                graph=self.endpoint.graph,
            )
        )
        self.site = None
        self.stack = stack

    def appear(self, number, day, *sources):
        for api in sources or (self.crossref, self.openalex):
            api.works.append(api.work(number, title(1000 + number), day))

    def serve(self):
        self.site = self.stack.enter_context(serving(cwd=self.folder.path))

    def agree(self):
        graph = self.folder.graph()
        assert triples(self.site.client.get("/graph.ttl").content) == graph
        assert self.endpoint.held() == graph
        works = sum("#title>" in each for each in graph)
        assert (self.folder / "works.bib").read_text().count("\n  title") == works

    def week(self, *flags, status=0, **expected):
        said = self.folder.update(*flags, status=status).stderr
        assert self.folder.changed() == expected, said
        self.agree()
        return self.folder.changes()

    def refused(self, status, cause):
        before = self.folder.files("records", "state"), self.folder.changes()
        assert cause in self.folder.update(status=status).stderr
        assert (self.folder.files("records", "state"), self.folder.changes()) == before
        self.agree()

    def killed_at(self, request_is_it):
        """Kill an update when it sends the endpoint a certain request, which arrives."""
        reached = threading.Event()

        def meddle(request, forward):
            answer = forward(request)
            if request_is_it(request) and not reached.is_set():
                process.kill()
                reached.set()
            return answer

        self.endpoint.meddle = meddle
        process = subprocess.Popen([*BIBLIFT, "update"], cwd=self.folder.path)
        process.wait(timeout=120)
        assert reached.wait(10)

    def git(self, *arguments):
        command = ["git", "-c", "user.name=Librarian", "-c", "user.email=list@library.example"]
        done = subprocess.run(
            [*command, *map(str, arguments)], cwd=self.folder.path, capture_output=True, check=True
        )
        return done.stdout.decode()


@pytest.fixture
def department(tmp_path):
    with ExitStack() as stack:
        yield Department(tmp_path, stack)


@pytest.mark.skipif(find_program("git") is None, reason="needs git")
def test_a_year(department, tmp_path):
    folder, week = department.folder, department.week
    crossref, openalex = department.crossref, department.openalex

    # January: the list starts with what the sources have, and the department's own files.
    for number in range(20):
        department.appear(number, "2026-01-05")
    theses = [paper(number, author("Ben Brook")) for number in range(8)]
    folder.save("theses.jsonl", theses)
    folder.update()
    assert folder.changed() == {"added": {*map(fetched, range(20)), *map(iri, range(8))}}
    department.serve()
    department.agree()
    week()

    # February and March: new works, week by week. One is in OpenAlex alone.
    for number in range(20, 24):
        department.appear(number, f"2026-02-{number}")
        week(added={fetched(number)})
    department.appear(24, "2026-03-02", openalex)
    week(added={fetched(24)})
    feed = ElementTree.fromstring(department.site.client.get("/recent?format=atom").content)
    assert feed.findtext("{*}entry/{*}title").startswith(title(1024))

    # April: a publisher mends a title, and OpenAlex finds that its work is not ours.
    crossref.works[3] = crossref.work(3, "Mended at the source", "2026-04-06")
    openalex.works[3] = openalex.work(3, "Mended at the source", "2026-04-06")
    del openalex.works[24]
    changes = week(changed={fetched(3)}, removed={fetched(24)})
    assert [(x["field"], x["old"], x["new"]) for x in changes["changed"]] == [
        ("title", f"{title(1003)}.", "Mended at the source.")
    ]

    # May: a correction.
    (folder / "corrections.yml").write_text("- {work: 10.5555/w5, set: {year: 2019}}\n")
    [change] = week(changed={fetched(5)})["changed"]
    assert (change["field"], change["old"], change["new"]) == ("year", "2020", "2019")

    # June: a wrong answer, which is withdrawn.
    right = folder.graph()
    (folder / "answers.yml").write_text("- {same: [10.5555/p1, 10.5555/p2], kind: works}\n")
    [join] = week(joined={iri(1)})["joined"]
    assert {each["publication"] for each in join["from"]} == {iri(1), iri(2)}
    (folder / "answers.yml").write_text("version: 1\ncorrections: []\n")
    [split] = week(split={iri(1)})["split"]
    assert {each["publication"] for each in split["into"]} == {iri(1), iri(2)}
    assert folder.graph() == right

    # July: a file is missing, and comes back.
    (folder / "records" / "theses.jsonl").unlink()
    department.appear(25, "2026-07-06")
    department.refused(2, "records/theses.jsonl is missing")
    folder.save("theses.jsonl", theses)
    week(added={fetched(25)})

    # August: one source fails, and the other's works come all the same.
    department.appear(26, "2026-08-03", openalex)
    crossref.script[len(crossref.requests) + 1] = lambda _: Answer(503)
    week(status=3, added={fetched(26)})

    # September: a kill before anything is published, and one during the push.
    department.appear(27, "2026-09-07")
    folder.save("theses.jsonl", theses[:-1])
    before = folder.files("records", "state")
    department.killed_at(lambda request: True)
    assert folder.files("records", "state") == before
    department.agree()
    department.killed_at(changes_data)
    assert folder.changed() == {"added": {fetched(27)}, "removed": {iri(7)}}
    assert department.endpoint.held() != folder.graph()
    week()

    # October: the endpoint is down while most theses are taken off the list on purpose.
    folder.save("theses.jsonl", theses[:1])
    department.refused(2, "--allow-deletes")
    department.endpoint.meddle = lambda request, forward: Answer(503)
    assert "the push failed" in folder.update("--allow-deletes", status=3).stderr
    assert folder.changed() == {"removed": set(map(iri, range(1, 7)))}
    department.endpoint.meddle = lambda request, forward: forward(request)
    week()

    # November: a colleague takes over.
    for command in (["init"], ["add", "."], ["commit", "-m", "The list"]):
        department.git(*command)
    department.git("clone", ".", tmp_path / "clone")
    files = folder.files("state")  # For some minutes yet, a push clears up after the killed one.
    folder = department.folder = Folder(tmp_path / "clone")
    assert not (folder / ".biblift").exists()
    department.serve()
    week()
    assert folder.files("state") == files
    assert department.git("status", "--porcelain", "--", ".", ":!state/*.sqlite") == ""

    # December: the colleague's updates add and remove as before, and the year can be told.
    department.appear(28, "2026-12-07")
    (folder / "corrections.yml").write_text("- {work: 10.5555/w5, drop: true}\n")
    changes = week(added={fetched(28)}, removed={fetched(5)})
    assert changes["removed"][0]["why"] == "dropped by a correction"
    assert folder.changed("--since", "2026-01-01") == {
        "added": {*map(fetched, range(29)), *map(iri, range(8))},
        "removed": {fetched(24), fetched(5), *map(iri, range(1, 8))},
        "changed": {fetched(3), fetched(5)},
        "joined": {iri(1)},
        "split": {iri(1)},
    }
