"""A push that is killed or fails anywhere, then run again, ends at the right graph."""

import random
import shutil
import subprocess
from dataclasses import replace

import pytest

from biblift import ServiceError
from tests.pushing.targets import changes_data, content, triples_in
from tests.servers import Answer, needs_virtuoso
from tests.support import BIBLIFT

FOREIGN = '<urn:s:1> <urn:p:1> "somebody else\'s"'
MANNERS = [({}, 3), ({}, 3), ({"store_url": "none"}, 2), ({"replace": True}, 4)]
"""Arguments, and how many updates a small push with them sends."""
FLAGS = {"store_url": ["--store-url", "none"], "replace": ["--replace"]}
FAULTS = ["kill before", "kill after", "kill halfway", "error", "error halfway", "answer lost"]


def halved(request):
    """The request as far as a server got that keeps what it did before it failed."""
    lines = request.body.splitlines(keepends=True)
    if len(lines) < 6:
        return request
    return replace(request, body=b"".join(lines[: len(lines) // 2] + lines[-1:]))


def pass_on(request, forward):
    return forward(request)


def meddler(fault, at, kill=None):
    """Lets the fault strike at update number `at`."""
    changes = iter(range(1, 1000))

    def meddle(request, forward):
        if not changes_data(request) or next(changes) != at:
            return forward(request)
        if fault.endswith("halfway"):
            forward(halved(request))
        elif fault in ("kill after", "answer lost"):
            forward(request)
        if fault.startswith("kill"):
            kill()
        return Answer(500, b"out of order") if fault.startswith("error") else None

    return meddle


def failed_push(target, path, arguments, fault, at):
    """Whether the push came as far as the fault. Only a kill needs a process of its own."""
    if fault.startswith("kill"):
        flags = [flag for name in arguments for flag in FLAGS[name]]
        return interrupted_push(target, path, flags, fault, at)
    target.meddle = meddler(fault, at)
    try:
        target.push(path, retries=0, **arguments)
    except ServiceError:
        return True
    finally:
        target.meddle = pass_on
    return False


def interrupted_push(target, path, flags, fault, at):
    """Whether the command came as far as the fault."""
    target.meddle = meddler(fault, at, lambda: process.kill())
    command = [*BIBLIFT, "push", str(path), *target.flags, "--retries", "0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert "Traceback" not in process.stderr.read()
    target.meddle = pass_on
    assert process.returncode in (0, 3, -9)
    return process.returncode != 0


@pytest.mark.parametrize(
    ("target", "count"),
    [("oxigraph", 20), pytest.param("virtuoso", len(FAULTS), marks=needs_virtuoso)],
    indirect=["target"],
)
def test_interrupted_pushes(target, graph_file, count):
    chance = random.Random(20)

    def some_graph():
        numbers = [n for n in range(120) if n < 50 or chance.random() < 0.5]
        return graph_file([f'<urn:s:{n // 4}> <urn:p:{n % 4}> "välue {n}"' for n in numbers])

    interruptions = 0
    while interruptions < count:
        flags, updates = chance.choice(MANNERS)
        path = some_graph()
        fault = FAULTS[interruptions % len(FAULTS)]
        at = chance.randint(1, updates)
        interruptions += failed_push(target, path, flags, fault, at)
        target.update(f"INSERT DATA {{ {target.within(FOREIGN)} }}")
        if chance.random() < 0.7:
            path = some_graph()
        target.push(path)
        assert target.held() == content(path) | {FOREIGN}, (interruptions, fault, flags)
        assert not target.staging_graphs()


@pytest.mark.parametrize("flags", [{}, {"replace": True}])
@pytest.mark.parametrize("arrives", [False, True])
def test_a_failure_at_every_request(oxigraph, graph_file, flags, arrives):
    old, new, other = (graph_file(range(start, start + 16)) for start in (0, 6, 3))
    oxigraph.push(old)
    first_state = oxigraph.state
    for at in range(100):
        oxigraph.state = shutil.copytree(first_state, first_state.with_name(f"state-{at}"))
        oxigraph.update("DROP ALL")
        oxigraph.insert(*content(old))

        def fail(request, forward, at=at):
            if len(oxigraph.requests) <= at or arrives:
                answer = forward(request)
            return answer if len(oxigraph.requests) <= at else None

        oxigraph.meddle = fail
        try:
            oxigraph.push(new, retries=0, **flags)
            break
        except ServiceError:
            oxigraph.meddle = pass_on
        oxigraph.push(other)
        assert (oxigraph.held(), oxigraph.staging_graphs()) == (content(other), []), at
        oxigraph.push(other)
        assert not oxigraph.updates
    assert 6 < at < 30


def test_a_first_push_goes_on_where_it_failed_or_is_undone(oxigraph, graph_file, monkeypatch):
    monkeypatch.setattr("biblift.pushing.triples.BATCH_BYTES", 4000)
    oxigraph.meddle = lambda request, forward: (
        forward(request) if len(oxigraph.updates) < 8 else None
    )
    with pytest.raises(ServiceError):
        oxigraph.push(path := graph_file(range(1000)), retries=0)
    arrived = oxigraph.held()
    assert 0 < len(arrived) < 1000
    assert oxigraph.push(path, dry_run=True).added == 1000 - len(arrived)
    oxigraph.meddle = pass_on
    oxigraph.push(other := graph_file(range(2000, 2010)))
    assert oxigraph.held() == content(other)


def test_a_batch_that_arrives_after_the_recovery_is_still_deleted(oxigraph, graph_file):
    oxigraph.push(path := graph_file(range(100)))
    late = []

    def delay(request, forward):
        if changes_data(request) and len(triples_in(request)) > 1:
            return late.append(lambda: forward(request))
        return forward(request)

    oxigraph.meddle = delay
    with pytest.raises(ServiceError):
        oxigraph.push(graph_file(range(120)), retries=0)
    oxigraph.meddle = pass_on
    oxigraph.push(path)
    late[0]()
    assert oxigraph.push(path).deleted == 19
    assert oxigraph.held() == content(path)


@pytest.mark.parametrize("killed", [False, True])
def test_no_staging_graph_stays_even_if_the_state_is_lost(target, graph_file, killed):
    path = graph_file(range(100))
    assert interrupted_push(target, path, ["--replace"], "kill after" if killed else "error", 2)
    assert bool(target.staging_graphs()) == killed
    shutil.rmtree(target.state)
    target.push(path)
    assert (target.held(), target.staging_graphs()) == (content(path), [])


def test_a_graph_that_is_emptied_during_a_push_is_whole_after_it(oxigraph, graph_file):
    oxigraph.push(graph_file(range(100)))

    def empty(request, forward):
        if changes_data(request) and len(oxigraph.updates) == 1:
            oxigraph.update("DROP ALL")
        return forward(request)

    oxigraph.meddle = empty
    oxigraph.push(path := graph_file(range(110)))
    assert oxigraph.held() == content(path)
