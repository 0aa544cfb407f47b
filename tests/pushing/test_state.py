import os
import sqlite3
import sys
from contextlib import closing

import pytest

from biblift import ServiceError, UsageError
from tests.support import run


def state_file(target):
    (path,) = target.state.glob("*.sqlite")
    return path


def test_a_second_push_is_locked_out(oxigraph, graph_file):
    path = graph_file(range(5))
    others = []

    def meanwhile(request, forward):
        if not others:
            others.append(run("push", path, *oxigraph.flags))
        return forward(request)

    oxigraph.meddle = meanwhile
    assert oxigraph.push(path).added == 5
    assert (others[0].returncode, "locked by another run" in others[0].stderr) == (3, True)


def test_a_newer_format_is_refused(oxigraph, graph_file):
    oxigraph.push(path := graph_file(range(5)))
    with closing(sqlite3.connect(state_file(oxigraph))) as state:
        assert state.execute("PRAGMA user_version").fetchone() == (1,)
        state.execute("PRAGMA user_version = 2")
    with pytest.raises(UsageError, match=r"format version 2.*upgrade biblift"):
        oxigraph.push(path)


@pytest.mark.parametrize("part", ["file", "batch"])
def test_a_damaged_state_is_named_and_changes_nothing(oxigraph, graph_file, part):
    oxigraph.push(graph_file(range(50)))
    if part == "file":
        state_file(oxigraph).write_bytes(b"junk" * 2000)
    else:
        with closing(sqlite3.connect(state_file(oxigraph))) as state, state:
            state.execute("UPDATE batches SET zstd = substr(zstd, 1, 60)")
    with pytest.raises(ServiceError, match=r"sqlite: is damaged.*delete it and push again"):
        oxigraph.push(graph_file(range(40)))
    assert not oxigraph.updates


def test_the_state_does_not_grow_with_the_number_of_pushes(oxigraph, graph_file):
    for start in range(0, 320, 40):
        oxigraph.push(graph_file(range(start, start + 100)))
    with closing(sqlite3.connect(state_file(oxigraph))) as state:
        assert state.execute("SELECT sum(triples) FROM batches").fetchone()[0] <= 200


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_STATE_HOME is a Linux convention")
def test_by_default_each_graph_has_a_state_in_the_users_folder(oxigraph, graph_file, tmp_path):
    environment = {**os.environ, "XDG_STATE_HOME": str(tmp_path)}
    for graph in ("urn:a", "urn:b", "urn:a"):
        done = run(
            "push", graph_file(range(5)), "--to", oxigraph.to, "--graph", graph, env=environment
        )
    assert "Nothing to send" in done.stderr
    assert len(list((tmp_path / "biblift" / "push").glob("*.sqlite"))) == 2


def test_the_state_may_not_lie_among_the_input(oxigraph, graph_file, tmp_path):
    graph_file(range(5))
    with pytest.raises(UsageError, match="--state"):
        oxigraph.push(tmp_path)
    oxigraph.state = tmp_path / ".state"
    assert oxigraph.push(tmp_path).added == 5
