from itertools import pairwise

import pytest

from biblift import ServiceError, UsageError
from tests.fetching.stand_in import ROR, as_json, fetch_from, fetched_records, titles
from tests.servers import Answer, scripted_server
from tests.support import run

KEY = "k3y-of-the-test"


def gaps(server):
    return [later.time - earlier.time for earlier, later in pairwise(server.requests)]


def spent(reset):
    headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": reset, "retry-after": reset}
    return lambda _: as_json({"error": "Rate limit exceeded"}, 429, headers)


def test_the_rate_in_the_headers_is_kept(crossref, folder):
    crossref.headers = {"x-rate-limit-limit": "20", "x-rate-limit-interval": "2s"}
    fetch_from(crossref, folder)
    assert min(gaps(crossref)) >= 0.1


@pytest.mark.parametrize(
    "headers",
    [
        {"retry-after": "1"},
        {"retry-after": "Mon, 01 Jan 2024 00:00:01 GMT", "date": "Mon, 01 Jan 2024 00:00:00 GMT"},
    ],
)
def test_retry_after_is_obeyed(openalex, folder, headers):
    openalex.script[2] = lambda _: Answer(429, headers=headers)
    assert fetch_from(openalex, folder).stored == 35
    assert gaps(openalex)[1] >= 1


def test_a_wait_of_hours_stops_instead(crossref, folder):
    crossref.script[2] = lambda _: Answer(503, headers={"retry-after": "7200"})
    with pytest.raises(ServiceError, match="asks to wait 120 minutes"):
        fetch_from(crossref, folder)


def test_a_spent_budget_stops_keeps_what_arrived_and_resumes(openalex, folder):
    openalex.script[3] = spent("43260")
    arguments = ["fetch", "openalex", "--ror", ROR, "--api", openalex.url, "-o", folder]
    done = run(*arguments)
    assert done.returncode == 3
    assert "budget for today is spent; there is a new one in 12 h 1 min" in done.stderr
    assert (len(fetched_records(folder)), len(openalex.requests)) == (20, 3)
    assert run(*arguments).returncode == 0
    assert openalex.requests[3].parameters["cursor"] == "at+20"
    assert titles(fetched_records(folder)) == titles(openalex.works)


def test_a_list_of_dois_resumes_and_remembers_the_unknown_ones(openalex, folder):
    openalex.largest_page = 100
    openalex.works = [openalex.work(number) for number in range(1, 60)]
    dois = [f"10.5555/w{number}" for number in range(61)]
    openalex.script[4] = spent("5000")
    with pytest.raises(ServiceError, match="59 new records"):
        fetch_from(openalex, folder, doi=dois)
    fetched = fetch_from(openalex, folder, doi=dois)
    assert (fetched.received, fetched.stored) == (10, 0)
    assert fetched.unknown == ["10.5555/w0", "10.5555/w60"]


def test_key_and_address_come_from_the_environment(crossref, openalex, folder, monkeypatch):
    monkeypatch.setenv("CROSSREF_MAILTO", "a+b@example.org")
    monkeypatch.setenv("CROSSREF_API_KEY", "plus")
    monkeypatch.setenv("OPENALEX_API_KEY", f"{KEY}\n")
    fetch_from(crossref, folder)
    fetch_from(openalex, folder)
    assert {each.parameters["mailto"] for each in crossref.requests} == {"a+b@example.org"}
    assert crossref.requests[0].headers["crossref-plus-api-token"] == "Bearer plus"
    assert {each.headers["authorization"] for each in openalex.requests} == {f"Bearer {KEY}"}
    assert not any(KEY.encode() in path.read_bytes() for path in folder.rglob("*.sqlite*"))


def test_a_refused_key_is_not_repeated_in_the_message(openalex, folder, monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", KEY)
    openalex.script[1] = lambda _: as_json({"message": f"API key {KEY} not found"}, 401)
    with pytest.raises(ServiceError, match=r"API key \*\*\* not found.*OPENALEX_API_KEY"):
        fetch_from(openalex, folder)
    monkeypatch.setenv("OPENALEX_API_KEY", f"{KEY}\nx")
    with pytest.raises(UsageError) as refusal:
        fetch_from(openalex, folder)
    assert KEY not in str(refusal.value)


def test_a_redirect_is_followed_and_the_key_stays_with_its_server(api, folder, monkeypatch):
    monkeypatch.setenv(f"{api.source.upper()}_API_KEY", KEY)
    elsewhere = []

    def other_server(request):
        elsewhere.append(request)
        return api.single("10.5555/w2" if api.source == "crossref" else "W1002")

    with scripted_server(other_server) as other:
        api.script[1] = lambda _: Answer(301, headers={"location": "/works/merged"})
        api.script[2] = lambda _: Answer(301, headers={"location": f"{other}/works/merged"})
        fetch_from(api, folder, doi=["10.5555/alias"])
    assert titles(fetched_records(folder)) == ["Work 2"]
    assert [KEY in str(each) for each in api.requests + elsewhere] == [True, True, False]
