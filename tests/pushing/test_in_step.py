"""After a push the endpoint holds what export writes, and only the difference was sent."""

import re
from urllib.parse import unquote_plus

import pytest

import biblift
from tests.pushing.corpus import work, works
from tests.pushing.targets import content, graph_of, triples_in
from tests.servers import needs_virtuoso
from tests.support import write_lines

FOREIGN = '<https://example.org/biblift/rec/doi/10.5555/w2> <urn:test:note> "ours, not yours"'


@pytest.mark.parametrize(
    ("target", "count", "size"),
    [("oxigraph", 3600, 200_000), pytest.param("virtuoso", 900, 50_000, marks=needs_virtuoso)],
    indirect=["target"],
)
def test_a_large_graph_arrives_exactly(target, tmp_path, count, size):
    """It takes several uploads, and several of the pages in which that server is read."""
    records = write_lines(tmp_path / "works.jsonl", works(count))
    target.to = target.to.replace(target.proxy, target.server)
    done = target.command(records, "--match", "none")
    assert done.returncode == 0, done.stderr
    expected = graph_of(records, tmp_path, match="none", jobs=1)
    assert len(expected) >= size
    assert any('\\"quoted\\"' in triple for triple in expected)
    assert any("漢字 and 😀" in triple for triple in expected)
    assert target.held() == expected
    assert "Nothing to send" in target.command(tmp_path / "expected.nt").stderr


def test_only_the_difference_is_sent(target, tmp_path):
    records = works(30)
    shared_author, own_author = ({"given": "Zed", "family": name} for name in ("Both", "Alone"))
    records[1]["author"].append(shared_author)
    records[2]["author"] += [shared_author, own_author]
    records[3]["author"].append(shared_author)
    before = graph_of(records, tmp_path)
    target.push(records)
    target.update(f"INSERT DATA {{ {target.within(FOREIGN)} }}")

    records[0]["title"] = ["A “new” title"]
    records[1]["author"].pop()
    del records[2]
    after = graph_of(records, tmp_path)
    pushed = target.push(records)

    held = target.held()
    assert held == after | {FOREIGN}
    assert any('Name> "Zed Both"' in triple for triple in held)
    assert not any("Alone" in triple for triple in held)
    deletions = [each for each in target.updates if each.body.startswith(b"DELETE")]
    additions = [each for each in target.updates if each not in deletions]
    assert set().union(*map(triples_in, deletions)) == before - after
    assert set().union(*map(triples_in, additions)) == after - before
    assert (pushed.added, pushed.deleted) == (len(after - before), len(before - after))

    pushed = target.push(records)
    assert (target.updates, pushed.added, pushed.deleted) == ([], 0, 0)


def test_the_default_graph_leaves_named_graphs_alone(oxigraph, graph_file):
    oxigraph.push(graph_file(range(10)))
    named, oxigraph.graph = oxigraph.graph, None
    oxigraph.push(graph_file(range(10)))
    oxigraph.push(second := graph_file(range(3, 12)))
    assert oxigraph.held() == content(second)
    oxigraph.push(third := graph_file(range(20, 25)), replace=True)
    assert oxigraph.held() == content(third)
    oxigraph.graph = named
    assert oxigraph.held() == content(graph_file(range(10)))


@needs_virtuoso
def test_virtuoso_needs_a_named_graph(virtuoso):
    with pytest.raises(biblift.UsageError, match="--graph"):
        biblift.push(work(1), virtuoso.to, state=virtuoso.state)


def test_a_dry_run_shows_the_difference_and_changes_nothing(oxigraph, graph_file):
    first, second = graph_file(range(10)), graph_file(range(1, 12))
    assert oxigraph.push(first, dry_run=True).added == 10
    assert not oxigraph.state.exists()
    oxigraph.push(first)
    done = oxigraph.command(second, "--dry-run")
    assert done.stdout.splitlines() == [
        '- <urn:s:0> <urn:p:0> "välue 0" .',
        '+ <urn:s:2> <urn:p:2> "välue 10" .',
        '+ <urn:s:2> <urn:p:3> "välue 11" .',
    ]
    assert "Would add 2 triples and delete 1" in done.stderr
    assert not oxigraph.updates
    assert oxigraph.push(second).deleted == 1


def test_replace_swaps_the_whole_graph_at_once(target, graph_file):
    target.push(first := graph_file(range(100)))
    target.update(f"INSERT DATA {{ {target.within(FOREIGN)} }}")
    second = graph_file(range(90, 150))
    seen = []

    def watch(request, forward):
        seen.append(target.held())
        return forward(request)

    target.meddle = watch
    target.push(second, replace=True)
    assert all(each in (content(first) | {FOREIGN}, content(second)) for each in seen)
    assert (target.held(), target.staging_graphs()) == (content(second), [])
    target.push(second)
    assert not target.updates


def test_an_emptied_endpoint_is_noticed_and_filled_again(target, graph_file):
    target.push(path := graph_file(range(500)))
    target.update(f"DROP SILENT GRAPH <{target.graph}>")
    assert "emptied" in target.push(path).messages[0]
    assert target.held() == content(path)


def test_single_triples_that_somebody_deleted_are_put_back(target, graph_file):
    target.push(path := graph_file(range(2000)))
    victim = '<urn:s:251> <urn:p:1> "välue 1005"'
    delete = f"DELETE DATA {{ {target.within(victim)} }}"
    target.update(f"{delete} ; INSERT DATA {{ {target.within(FOREIGN)} }}")
    assert target.push(path).added == 1

    # An edit leaves every count as it was.
    edited = victim.replace("välue", "edited")
    target.update(f"{delete} ; INSERT DATA {{ {target.within(edited)} }}")
    with pytest.raises(biblift.UsageError, match="edited"):
        target.push(path)
    assert target.push(path, unknown="keep").added == 1
    assert target.held() == content(path) | {FOREIGN, edited}


def test_triples_are_looked_up_whole_so_that_no_server_scans_its_graph(target, graph_file):
    lengths = [1] * 60 + [2500] * 60
    path = graph_file([f'<urn:s:{n}> <urn:p> "{"ü" * size}"' for n, size in enumerate(lengths)])
    target.push(path)
    assert target.push(path, verify=True).added == 0
    queries = [unquote_plus(each.body.decode()) for each in target.requests]
    lookups = "".join(query for query in queries if "<urn:s:" in query)
    assert all(triple in lookups for triple in content(path))
    assert set(re.findall(r"\?\w+", lookups)) == {"?n"}


def test_a_graph_of_many_partitions(oxigraph, graph_file, monkeypatch):
    monkeypatch.setattr("biblift.pushing.difference.PARTITION_BYTES", 20_000)
    monkeypatch.setattr("biblift.pushing.triples.BATCH_BYTES", 9_000)
    overlapping = [graph_file(range(2000)), graph_file(range(1000, 3000))]
    assert oxigraph.push(overlapping).added == 3000
    for start in (1000, 1900, 2800):
        pushed = oxigraph.push(path := graph_file(range(start, start + 3000)))
        assert pushed.added == pushed.deleted <= 1000
        assert oxigraph.held() == content(path)
