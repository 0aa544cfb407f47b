import logging
from base64 import b64encode
from dataclasses import replace

import pytest

from biblift import ServiceError, UsageError
from tests.pushing.targets import changes_data, content
from tests.servers import Answer, needs_virtuoso, scripted_server

SECRET = "s3cret-wörd"
BASIC = "Basic " + b64encode(f"ann:{SECRET}".encode()).decode()
TOKEN = "s3cret-token"


def demand(target, authorization):
    def check(request, forward):
        if request.headers.get("authorization") == authorization:
            return forward(request)
        return Answer(401, b"who are you?", {"www-authenticate": 'Basic realm="test"'})

    target.meddle = check


@pytest.fixture(params=["password", "netrc", "URL", "token"])
def authorization(request, oxigraph, monkeypatch, tmp_path):
    """Each way to give a login; the header that it should lead to."""
    if request.param == "token":
        monkeypatch.setenv("BIBLIFT_TOKEN", TOKEN)
        return f"Bearer {TOKEN}"
    if request.param == "password":
        monkeypatch.setenv("BIBLIFT_USER", "ann")
        monkeypatch.setenv("BIBLIFT_PASSWORD", SECRET)
    elif request.param == "netrc":
        (tmp_path / "netrc").write_text(f"machine 127.0.0.1 login ann password {SECRET}\n", "utf-8")
    else:
        oxigraph.to = oxigraph.to.replace("//", f"//ann:{SECRET}@")
    return BASIC


def leaks(text):
    return "s3cret" in text or BASIC[6:] in text


def test_a_login_works_and_reaches_no_log_or_state(oxigraph, authorization, graph_file, caplog):
    demand(oxigraph, authorization)
    with caplog.at_level(logging.DEBUG):
        oxigraph.push(path := graph_file(range(20)))
    assert oxigraph.held() == content(path)
    assert caplog.text
    assert not leaks(caplog.text)
    assert not any(leaks(str(each.read_bytes())) for each in oxigraph.state.iterdir())


def test_a_server_that_repeats_the_login_is_not_quoted(oxigraph, authorization, graph_file):
    def tell(request, _forward):
        given = request.headers.get("authorization")
        words = f"no use: {given} {SECRET if given == BASIC else ''}"
        return Answer(403 if given else 401, words.encode())

    oxigraph.meddle = tell
    done = oxigraph.command(graph_file(range(20)))
    assert (done.returncode, "no use: B" in done.stderr) == (3, True)
    assert not leaks(done.stderr + done.stdout)


def test_nothing_follows_a_redirect_to_another_server(oxigraph, authorization, graph_file):
    elsewhere = []
    with scripted_server(lambda request: elsewhere.append(request) or Answer(200)) as other:
        demand(oxigraph, authorization)
        check = oxigraph.meddle
        oxigraph.meddle = lambda request, forward: (
            Answer(307, headers={"location": f"{other}/update"})
            if changes_data(request)
            else check(request, forward)
        )
        with pytest.raises(ServiceError, match=f"redirects to {other}/update") as failure:
            oxigraph.push(graph_file(range(20)))
    assert not elsewhere
    assert not leaks(str(failure.value))


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_within_the_server_keeps_the_request(oxigraph, graph_file, status):
    def move(request, forward):
        if request.path.startswith("/new/"):
            return forward(replace(request, target=request.target.removeprefix("/new")))
        return Answer(status, headers={"location": f"/new{request.target}"})

    oxigraph.meddle = move
    oxigraph.push(path := graph_file(range(20)))
    assert oxigraph.held() == content(path)


def test_a_token_in_the_url_is_no_part_of_the_state(oxigraph, graph_file):
    to = oxigraph.to
    oxigraph.meddle = lambda request, forward: forward(
        replace(request, target=request.target.replace("access-token", "x"))
    )
    for token in ("s3cret-1", "s3cret-2"):
        oxigraph.to = f"{to}?access-token={token}"
        oxigraph.push(graph_file(range(20)))
        assert {each.parameters["access-token"] for each in oxigraph.requests} == {token}
    assert not oxigraph.updates
    assert not any(leaks(str(each.read_bytes())) for each in oxigraph.state.iterdir())


def test_a_missing_login_says_how_to_give_one(oxigraph, graph_file):
    demand(oxigraph, BASIC)
    with pytest.raises(ServiceError, match=r"401 Unauthorized: who are you\?.*BIBLIFT_PASSWORD"):
        oxigraph.push(graph_file(range(20)))
    assert len(oxigraph.requests) == 1


def test_a_damaged_netrc_is_not_quoted(oxigraph, graph_file, tmp_path):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login ann password my s3cret\n")
    with pytest.raises(UsageError, match="netrc format") as refusal:
        oxigraph.push(graph_file(range(20)))
    assert not leaks(str(refusal.value))


@needs_virtuoso
def test_digest_never_sends_the_password(virtuoso, graph_file, monkeypatch):
    virtuoso.push(path := graph_file(range(20)))
    schemes = {each.headers.get("authorization", "none").split()[0] for each in virtuoso.requests}
    assert schemes == {"none", "Digest"}
    monkeypatch.setenv("BIBLIFT_PASSWORD", "s3cret")
    with pytest.raises(ServiceError, match="401"):
        virtuoso.push(path)
