"""Loading and serving the graph of all shared records, beside Oxigraph on its own.

load: the command `biblift load` on an N-Triples file, against a process that gives the same file
to pyoxigraph's `bulk_load`. Ours also compacts the store, counts it and builds the catalogue.

pages: each kind of page, whole and narrowed, at 200,000 invented works against 20,000, by the CPU
time of the server and its workers. One person, one volume and one institution with its units have a
quarter of the works, and as many cite one work. The works are of 25 years, two types and three
genres. The servers take turns, and a page's ratio is that of their medians. Of each group of pages,
the one with the highest ratio counts.

latency: the same small queries from one client with a kept connection, turn and turn about, to
`biblift serve` and to `oxigraph serve` on a compacted store. Their answers must agree.

crowd: 16 clients ask queries and open pages. Memory is that of the server and its workers; it is
compared between the middle of that time, when the caches are full, and its end.
"""

import http.client
import json
import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from statistics import median
from urllib.parse import urlencode, urlsplit

import psutil
from pyoxigraph import Store

import biblift
from benchmarks.measuring import Figure, cost
from biblift.querying.tokens import with_prefixes
from tests import invented
from tests.servers import oxigraph_server
from tests.serving.running import BROWSER, serving
from tests.support import BIBLIFT, SHARED

ROUNDS = 3
CLIENTS = 16
CROWD_SECONDS = 30
SAMPLES = 300
QUERIES = {
    "ask": "ASK {{ <{0}> a dblp:Publication }}",
    "statements": "SELECT ?p ?o {{ <{0}> ?p ?o }}",
    "authors": """SELECT ?name {{ <{0}> dblp:hasSignature ?s .
        ?s dblp:signatureOrdinal ?n ; dblp:signatureDblpName ?name }} ORDER BY ?n""",
    "join": """SELECT DISTINCT ?title {{ <{0}> dblp:authoredBy ?author .
        ?other dblp:authoredBy ?author ; dblp:title ?title }}""",
}

SIZES = (20_000, 200_000)
VIEWS = 3
TURN_MILLISECONDS = 100
PROLIFIC = f"/pid/orcid/{invented.orcid(1)}"
UNIVERSITY, INSTITUTE = "https://ror.org/05abcde12", "https://ror.org/04ers2y35"
PAGES = {
    "home": "/",
    "a much cited publication": "/rec/doi/10.5555/w0",
    "a person": PROLIFIC,
    "a person, last page": f"{PROLIFIC}?papers=999999&coauthors=999999",
    "a stream": f"/streams/journals/{invented.issn(1)}",
    "a table of contents": f"/db/journals/{invented.issn(1)}/1",
    "an institution": f"/describe?iri={UNIVERSITY}",
    "a year": "/browse?year=2020",
    "all publications, last page": "/browse?list=999999",
    "all people": "/browse?type=dblp:Creator",
    "query": "/query",
}
FILTERED = {
    "a year's articles": "/browse?year=2020&type=dblp:Article",
    "ten years' articles, last page": "/browse?type=Article&year=2010-2019&list=999999",
    "a person, some years": f"{PROLIFIC}?year=2010-2020&genre=review",
    "an institution": f"/describe?iri={UNIVERSITY}&year=2020&type=dblp:Article",
    "without its units": f"/describe?iri={UNIVERSITY}&year=2010-2020&units=no",
    "a table of contents, last page": (
        f"/db/journals/{invented.issn(1)}/1?year=2010-2019&papers=999999"
    ),
    "citing works": "/rec/doi/10.5555/w0?year=2020&type=dblp:Article",
}
SEARCHES = {
    "a word of every title": "/search?q=study",
    "beginnings of common words": "/search?q=stu+gar",
    "a common name": "/search?q=Lu+Lu",
    "author, year and title": "/search?q=example+2020+gardens",
}

_WORDS = ("Gardens", "Roots", "Stems", "Leaves", "Seeds", "Weeds", "Ferns")
_BULK_LOAD = "import sys, pyoxigraph; pyoxigraph.Store(sys.argv[1]).bulk_load(path=sys.argv[2])"


def figures(folder, records=SHARED / "data" / "records", seconds=CROWD_SECONDS, sizes=SIZES):
    graph, ours, theirs = folder / "graph.nt", folder / "ours", folder / "theirs"
    triples = biblift.export(records, graph, options=biblift.Options(jobs=None)).triples
    yield _load(graph, triples, ours, theirs)

    Store(theirs).optimize()
    some = f"SELECT ?p ?title {{ ?p dblp:title ?title ; dblp:doi ?doi }} LIMIT {SAMPLES}"
    works = {str(p): str(title) for p, title in biblift.query(some, store=ours)}
    with serving("--store", ours) as server, oxigraph_server(theirs) as peer:
        latency = _latency({"biblift": f"{server.url}/sparql", "oxigraph": f"{peer}/query"}, works)
        statuses, early, late = _crowd(server, works, seconds)
    kind, (own, other) = max(latency.items(), key=lambda each: each[1][0] / each[1][1])
    detail = f"the worst of {len(latency)} queries ({kind}): {own:.2f} against {other:.2f} ms"
    yield Figure("Latency, against `oxigraph serve`", own / other, detail)
    detail = f"{statuses.total():,} requests in {seconds} s"
    errors = statuses.total() - statuses[200]
    yield Figure(f"Errors under {CLIENTS} clients", errors, detail, unit="")
    detail = f"{late:.0f} against {early:.0f} MiB"
    yield Figure("Server memory at their end, against midway", late / early, detail)
    yield from growth(folder, sizes)


def growth(folder, sizes):
    graph, stores = folder / "invented.nt", (folder / "few", folder / "many")
    loads = []
    for size, store in zip(sizes, stores, strict=True):
        write_invented(size, graph)
        loads.append(cost([*BIBLIFT, "load", graph, "--store", store]))
    few, many = loads
    label = f"at {sizes[1]:,} works against {sizes[0]:,}"
    detail = (
        f"{many.cpu:.1f} against {few.cpu:.1f} CPU s,"
        f" {many.mebibytes:,.0f} against {few.mebibytes:,.0f} MiB"
    )
    yield Figure(f"`load` {label}", many.cpu / few.cpu, detail)
    with serving("--store", stores[0]) as small, serving("--store", stores[1]) as large:
        for group, pages in {
            "Pages": PAGES,
            "Filtered pages": FILTERED,
            "Search": SEARCHES,
        }.items():
            costs = {name: _page_costs(path, small, large) for name, path in pages.items()}
            name, (before, after) = max(costs.items(), key=lambda each: each[1][1] / each[1][0])
            detail = f"the worst of {len(pages)} ({name}): {after:.0f} against {before:.0f} CPU ms"
            yield Figure(f"{group} {label}", after / before, detail)


def write_invented(size, graph):
    with graph.with_suffix(".jsonl").open("w") as records:
        records.writelines(json.dumps(_invented(number)) + "\n" for number in range(size))
    # Only the store is measured, so the quickest export will do.
    options = biblift.Options(match="none", jobs=None)
    biblift.export(graph.with_suffix(".jsonl"), graph, options=options)
    more = [f"<{INSTITUTE}> <https://schema.org/parentOrganization> <{UNIVERSITY}> .\n"]
    for number in range(0, size, 7):
        genre = "review" if number % 11 else "erratum"
        more.append(f'<{invented.work(f"w{number}")}> <https://schema.org/genre> "{genre}" .\n')
    with graph.open("a") as out:
        out.writelines(more)


def _invented(number):
    letters = "".join(chr(ord("a") + int(digit)) for digit in str(number // 5))
    authors = [invented.author(f"Lu {letters.title()} Lu")]
    fields = {"ISSN": [invented.issn(2 + number // 400)], "volume": str(number % 20)}
    if number % 4 == 0:
        ror = {"id": UNIVERSITY if number % 8 else INSTITUTE, "id-type": "ROR"}
        affiliation = [{"name": "Example University", "id": [ror]}]
        authors.append(invented.author("Ada Example", 1) | {"affiliation": affiliation})
        fields = {"ISSN": [invented.issn(1)], "volume": "1", "reference": [{"DOI": "10.5555/w0"}]}
    return invented.crossref(
        f"w{number}",
        *authors,
        year=2000 + number % 25,
        type="posted-content" if number % 4 == 1 else "journal-article",
        title=[f"A Study of {_WORDS[number % len(_WORDS)]} {number}"],
        container_title=[f"Journal {fields['ISSN'][0]}"],
        page=str(number),
        **fields,
    )


def _page_costs(path, *servers):
    _warming, *turns = ([_viewed(server, path) for server in servers] for _ in range(1 + ROUNDS))
    return [median(each) for each in zip(*turns, strict=True)]


def _viewed(server, path):
    """The CPU milliseconds of a view. The clock counts in steps of 10, so it views for a while."""
    process = psutil.Process(server.process.pid)

    def used():
        return 1000 * sum(sum(each.cpu_times()[:2]) for each in [process, *process.children()])

    before, views = used(), 0
    while (spent := used() - before) < TURN_MILLISECONDS:
        for _ in range(VIEWS):
            server.client.get(path, headers=BROWSER).raise_for_status()
        views += VIEWS
    return spent / views


def _load(graph, triples, ours, theirs):
    load = cost([*BIBLIFT, "load", graph, "--store", ours])
    bulk = cost([sys.executable, "-c", _BULK_LOAD, theirs, graph])
    detail = (
        f"{triples:,} triples: {load.wall:.1f} against {bulk.wall:.1f} s, {load.cpu:.1f} against"
        f" {bulk.cpu:.1f} CPU s, {load.mebibytes:,.0f} against {bulk.mebibytes:,.0f} MiB"
    )
    return Figure("`load`, against pyoxigraph's bulk load", load.wall / bulk.wall, detail)


def _connect(url):
    return http.client.HTTPConnection(urlsplit(url).netloc, timeout=120)


def _get(connection, path, accept="text/tab-separated-values"):
    connection.request("GET", path, headers={"Accept": accept})
    reply = connection.getresponse()
    return reply.status, reply.read()


def _query(template, work):
    return "?" + urlencode({"query": with_prefixes(template.format(work))})


def _latency(endpoints, works):
    """Query -> the median milliseconds of each server."""
    connections = {name: _connect(url) for name, url in endpoints.items()}
    medians = {}
    for kind, template in QUERIES.items():
        times = {name: [] for name in endpoints}
        for work in [*works] * 2:
            answers = []
            for name, url in endpoints.items():
                path = urlsplit(url).path + _query(template, work)
                started = time.perf_counter()
                status, body = _get(connections[name], path)
                times[name].append(1000 * (time.perf_counter() - started))
                answers.append((status, sorted(body.splitlines())))
            assert answers[0] == answers[1], answers
            assert answers[0][0] == 200, answers
        medians[kind] = [median(each) for each in times.values()]
    for connection in connections.values():
        connection.close()
    return medians


def _crowd(server, works, seconds):
    deadline = time.monotonic() + seconds
    queries = [f"/sparql{_query(each, work)}" for each in QUERIES.values() for work in works]
    pages = [f"/describe?{urlencode({'iri': work})}" for work in works]
    pages += [f"/search?{urlencode({'q': title[:20]})}" for title in works.values()]

    def client(seed):
        chance, statuses = random.Random(seed), Counter()
        with closing(_connect(server.url)) as connection:
            while time.monotonic() < deadline:
                if chance.random() < 0.05:
                    statuses[_get(connection, chance.choice(pages), "text/html")[0]] += 1
                else:
                    statuses[_get(connection, chance.choice(queries))[0]] += 1
        return statuses

    memory = []
    with ThreadPoolExecutor(CLIENTS) as clients:
        running = [clients.submit(client, seed) for seed in range(CLIENTS)]
        while time.monotonic() < deadline:
            memory.append(_mebibytes(psutil.Process(server.process.pid)))
            time.sleep(seconds / 120)
    statuses = sum((each.result() for each in running), Counter())
    memory = memory[len(memory) // 2 :]
    quarter = max(1, len(memory) // 4)
    return statuses, max(memory[: 2 * quarter][-quarter:]), max(memory[-quarter:])


def _mebibytes(server):
    total = 0
    for process in [server, *server.children()]:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 2**20
