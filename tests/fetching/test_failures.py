import random
import subprocess
from dataclasses import replace

import pytest

from biblift import ServiceError
from tests.fetching.stand_in import ROR, fetch_from, fetched_records, titles
from tests.servers import Answer
from tests.support import BIBLIFT, run

HTML = {"content-type": "text/html"}
FAULTS = {
    "429": lambda _: Answer(429),
    "504": lambda _: Answer(504, b"<html><h1>504 Gateway Time-out</h1></html>", HTML),
    "dropped": lambda _: None,
    "dropped halfway": lambda answer: replace(answer, hang_up_after=len(answer.body) // 2),
    "cut JSON": lambda answer: replace(answer, body=answer.body[:-9]),
    "maintenance page": lambda _: Answer(200, b"<p>Back soon</p>", HTML),
}


def exported_titles(folder):
    done = run("export", folder, "--format", "ntriples", "--jobs", "1")
    assert done.returncode == 0, done.stderr
    lines = (line for line in done.stdout.splitlines() if "schema#title>" in line)
    return sorted(line.split('"')[1].rstrip(".") for line in lines)


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("number", [1, 3, 4])
def test_a_passing_fault_loses_and_doubles_nothing(api, folder, fault, number):
    api.script[number] = FAULTS[fault]
    fetch_from(api, folder)
    assert titles(fetched_records(folder)) == titles(api.works)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_does_not_make_a_doi_unknown(api, folder, fault):
    api.script[1] = FAULTS[fault]
    fetched = fetch_from(api, folder, doi=["10.5555/w1"])
    assert (fetched.stored, fetched.unknown) == (1, [])


def test_a_lasting_fault_stops_in_the_servers_words_and_is_resumed(api, folder):
    api.script = dict.fromkeys([3, 4, 5], FAULTS["504"])
    with pytest.raises(ServiceError, match=r"504 Gateway Time-out\n.*20 new records"):
        fetch_from(api, folder, retries=2)
    fetch_from(api, folder)
    assert titles(fetched_records(folder)) == titles(api.works)


def test_an_expired_cursor_starts_the_list_again(crossref, folder):
    crossref.script[3] = FAULTS["dropped"]
    with pytest.raises(ServiceError, match="no answer"):
        fetch_from(crossref, folder, retries=0)
    crossref.cursors.clear()
    assert fetch_from(crossref, folder).stored == 15
    assert titles(fetched_records(folder)) == titles(crossref.works)


def test_a_page_that_is_lost_on_every_pass_is_no_success(crossref, folder):
    crossref.script = dict.fromkeys(range(2, 100, 5), FAULTS["504"])
    with pytest.raises(ServiceError, match="lost pages on 5 passes"):
        fetch_from(crossref, folder)
    crossref.script = {}
    assert fetch_from(crossref, folder).stored == 10


def test_a_list_that_ends_short_is_reported_and_asked_for_whole_next_time(crossref, folder):
    crossref.script[1] = lambda answer: (
        crossref.cursors.update(
            {cursor: (total, []) for cursor, (total, _) in crossref.cursors.items()}
        )
        or answer
    )
    assert "counts 35 works, but gave 10" in fetch_from(crossref, folder).messages[0]
    fetch_from(crossref, folder)
    assert crossref.requests[-1].parameters["filter"] == f"ror-id:{ROR}"


def test_faults_and_kills_leave_valid_input_and_end_with_every_work_once(api, folder):
    api.works = [api.work(number) for number in range(120)]
    command = [*BIBLIFT, "fetch", api.source, "--ror", ROR, "--api", api.url, "-o", str(folder)]
    chance = random.Random(5)
    for fault in ("429", "504", "dropped"):
        first = len(api.requests)
        process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        api.script = {
            first + 2: FAULTS[fault],
            first + chance.randint(3, 4): lambda answer, victim=process: victim.kill() or answer,
        }
        assert process.wait() == -9
    so_far = titles(fetched_records(folder))
    assert so_far
    assert exported_titles(folder) == so_far
    assert subprocess.run(command, stderr=subprocess.DEVNULL, check=False).returncode == 0
    assert titles(fetched_records(folder)) == exported_titles(folder) == titles(api.works)
