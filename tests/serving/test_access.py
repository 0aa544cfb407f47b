"""Which hosts and origins are answered. Every connection here goes to a server of the test's."""

import asyncio

import httpx
import pytest
from starlette.responses import PlainTextResponse

from tests.servers import Answer, scripted_server
from tests.serving.running import serving
from tests.serving.test_browser import CHROMIUM, OFFLINE, sync_playwright
from tests.store.library import ADA, BASE
from tests.support import EXAMPLES, run

ASK = "/sparql?query=ASK{}"
PATHS = [ASK, "/", "/graph.ttl", "/search?q=ada", f"/{ADA.removeprefix(BASE)}", "/biblift/void"]
STRANGER = {"origin": "https://stranger.example"}
PREFLIGHT = {"access-control-request-method": "POST", "access-control-request-headers": "accept"}


def opened_to(reply):
    return reply.headers.get("access-control-allow-origin")


@pytest.mark.parametrize(
    "host", ["localhost", "LOCALHOST.:1", "a.localhost", "127.0.0.2", "[::1]:1"]
)
def test_loopback_hosts_are_answered_but_not_for_other_origins(server, host):
    assert server.client.get(ASK, headers={"host": host}).status_code == 200
    own = {"host": host, "origin": f"http://{host}"}
    assert server.client.post("/query", data={"query": "ASK {}"}, headers=own).status_code == 200
    reply = server.client.get(ASK, headers={"host": host} | STRANGER)
    assert (reply.status_code, opened_to(reply)) == (403, None)


@pytest.mark.parametrize(
    "host",
    [
        *("stranger.example", "localhost.stranger.example", "127.0.0.1.stranger.example:80"),
        *("example.org.stranger.example", "notlocalhost", "a@localhost", "0.0.0.0", ""),
    ],
)
def test_other_hosts_are_refused(server, host):
    for path in PATHS:
        reply = server.client.get(path, headers={"host": host, "x-forwarded-host": "example.org"})
        assert (reply.status_code, "--allow-host" in reply.text) == (403, True)


@pytest.mark.parametrize(
    "headers",
    [
        STRANGER,
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
        {"sec-fetch-site": "cross-site", "sec-fetch-dest": "image"},
        {"sec-fetch-site": "same-site", "sec-fetch-dest": "iframe"},
    ],
)
def test_other_origins_are_refused(server, headers):
    replies = [server.client.get(path, headers=headers) for path in PATHS]
    replies.append(server.client.post("/sparql", data={"query": "ASK {}"}, headers=headers))
    replies.append(server.client.options("/sparql", headers=headers | PREFLIGHT))
    assert {(reply.status_code, opened_to(reply)) for reply in replies} == {(403, None)}


def test_under_the_bases_host_it_is_published(server):
    headers = {"host": "Example.org:443"} | STRANGER
    for reply in (
        server.client.options("/sparql", headers=headers | PREFLIGHT).raise_for_status(),
        server.client.get("/sparql", params={"query": "wrong"}, headers=headers),
        server.client.get(ADA.removeprefix(BASE), headers=headers).raise_for_status(),
    ):
        assert opened_to(reply) == "*"


@pytest.mark.parametrize(
    ("address", "base", "host", "origin"),
    [
        ("0.0.0.0", BASE, "any.example", "*"),
        ("::", BASE, "localhost", "*"),
        ("127.0.0.1", "https://bücher.example:8443/", "xn--bcher-kva.example", "*"),
        ("127.0.0.1", "http://localhost:8000/", "localhost:8000", None),
        ("::1", "urn:graph:", "", None),
    ],
)
def test_what_counts_as_published(address, base, host, origin):
    from biblift.serving import DEFAULTS
    from biblift.serving.access import Gate

    gate = Gate(PlainTextResponse("the graph"), DEFAULTS, address, lambda: base)
    request = httpx.Request("GET", "http://localhost/", headers={"host": host} | STRANGER)
    assert opened_to(asyncio.run(httpx.ASGITransport(gate).handle_async_request(request))) == origin


def test_flags_and_the_settings_file_allow_more(library, tmp_path):
    (tmp_path / "biblift.toml").write_text(
        'allow-hosts = ["Graph.Example"]\nallow-origin = "https://overruled.example"\n'
    )
    flags = "--allow-origin", "HTTPS://App.example:443/", "--allow-service"
    with serving("--store", library, *flags, cwd=tmp_path) as server:

        def get(path=ASK, **headers):
            names = {name.replace("_", "-"): value for name, value in headers.items()}
            return server.client.get(path, headers=names)

        assert get(host="graph.example:8000").status_code == 200
        assert get(host="graph.example", **STRANGER).status_code == 403
        assert get(host="app.example").status_code == 403
        assert opened_to(get(origin="https://app.example")) == "https://app.example"
        assert get(origin="http://app.example").status_code == 403
        assert get(origin="https://overruled.example").status_code == 403
        link = {"sec_fetch_site": "cross-site", "sec_fetch_dest": "document"}
        assert get("/", **link).status_code == 200
        assert get(**link).status_code == 403, "its SERVICE could send the graph away"
    assert run("export", EXAMPLES, cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    "flags",
    [
        ("--allow-host", "https://graph.example"),
        ("--allow-origin", "app.example"),
        ("--allow-origin", "https://app.example/editor"),
    ],
)
def test_a_host_or_origin_that_could_never_match_is_refused(library, flags):
    done = run("serve", "--store", library, *flags)
    assert (done.returncode, done.stderr.startswith(f"{flags[0]} takes")) == (2, True)


@pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on the PATH")
def test_in_a_browser_another_site_reads_only_what_is_opened_to_it(server, library):
    read = "url => fetch(url).then(got => got.ok ? got.text() : got.status, () => 'blocked')"
    link = f'<a href="{server.url}{PATHS[4]}">Ada</a>'
    page = Answer(200, link.encode(), {"content-type": "text/html"})
    # Both names lead to this machine, as a name does after DNS rebinding.
    names = "--host-resolver-rules=MAP rebound.test 127.0.0.1, MAP example.org 127.0.0.1"
    with (
        scripted_server(lambda _: page) as site,
        serving("--store", library, "--allow-origin", site) as opened,
        sync_playwright() as playwright,
    ):
        arguments = [*OFFLINE, names, "--no-proxy-server"]
        tab = playwright.chromium.launch(executable_path=CHROMIUM, args=arguments).new_page()
        tab.goto(site)
        assert tab.evaluate(read, f"{server.url}/graph.ttl") == "blocked"
        assert tab.evaluate(read, f"{server.url}{ASK}") == "blocked"
        assert "Ada Example" in tab.evaluate(read, f"{opened.url}/graph.ttl")
        published = server.url.replace("127.0.0.1", "example.org")
        assert "Ada Example" in tab.evaluate(read, f"{published}/graph.ttl")
        with tab.expect_navigation():
            tab.get_by_role("link").click()
        assert tab.get_by_role("heading", level=1).text_content().strip() == "Ada Example"
        assert "true" in tab.evaluate(read, ASK)
        assert tab.goto(server.url.replace("127.0.0.1", "rebound.test")).status == 403
        assert tab.evaluate(read, "/graph.ttl") == 403
