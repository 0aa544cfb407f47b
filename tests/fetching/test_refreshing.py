import sqlite3
from contextlib import closing

import pytest

from biblift import DataError, ServiceError, UsageError
from biblift.fetching.description import load_api
from biblift.fetching.folder import open_folder
from tests.fetching.stand_in import ROR, fetch_from, fetched_records, titles


def test_a_refresh_adds_only_what_changed(api, folder):
    fetch_from(api, folder)
    before = sorted(folder.iterdir())
    assert fetch_from(api, folder).stored == 0
    assert sorted(folder.iterdir()) == before
    api.works[20] = api.work(20, "Changed", day="2024-03-01")
    api.works.append(api.work(35, day="2024-03-01"))
    fetch_from(api, folder)
    assert titles(fetched_records(folder)[35:]) == ["Changed", "Work 35"]


def test_crossref_is_asked_only_for_what_it_indexed_lately(crossref, folder):
    crossref.works[7] = crossref.work(7, day="2024-03-01")
    fetch_from(crossref, folder)
    assert fetch_from(crossref, folder).received == 1
    assert crossref.requests[-1].parameters["filter"] == f"ror-id:{ROR},from-index-date:2024-02-29"
    assert fetch_from(crossref, folder, full=True).received == 35


def test_a_date_in_the_future_does_not_hide_later_changes(crossref, folder):
    crossref.works[7] = crossref.work(7, day="2999-01-01")
    fetch_from(crossref, folder)
    crossref.works[8] = crossref.work(8, "Changed", day="2998-01-01")
    assert fetch_from(crossref, folder).stored == 1


def test_the_users_own_date_filter_is_left_alone(crossref, folder):
    for _ in range(2):
        fetch_from(crossref, folder, filters=["from-index-date:2020-01-01"])
    assert {each.parameters["filter"] for each in crossref.requests} == {
        "from-index-date:2020-01-01"
    }


def test_the_records_of_a_deleted_file_are_fetched_again(api, folder):
    api.works[30] = api.work(30, day="2024-03-01")
    fetch_from(api, folder)
    (folder / f"{api.source}-000002.jsonl.gz").unlink()
    assert fetch_from(api, folder).stored == 10
    assert titles(fetched_records(folder)) == titles(api.works)


def test_a_lost_ledger_is_made_again_from_the_files(api, folder):
    fetch_from(api, folder)
    (folder / ".biblift-fetch" / f"{api.source}.sqlite").unlink()
    assert fetch_from(api, folder).stored == 0


@pytest.mark.parametrize("sound", [0, 5000], ids=["from its start", "further on"])
def test_a_damaged_ledger_is_made_again_from_the_files(crossref, folder, sound):
    fetch_from(crossref, folder)
    ledger = folder / ".biblift-fetch" / "crossref.sqlite"
    ledger.write_bytes(ledger.read_bytes()[:sound] + b"junk" * 9000)
    assert fetch_from(crossref, folder).stored == 0


def test_a_damaged_file_is_named(crossref, folder):
    fetch_from(crossref, folder)
    path = folder / "crossref-000002.jsonl.gz"
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(DataError, match=r"crossref-000002\.jsonl\.gz: is damaged"):
        fetch_from(crossref, folder)


def test_two_sources_share_a_folder(crossref, openalex, folder):
    with open_folder(folder, "crossref", load_api("crossref").record):
        assert fetch_from(openalex, folder).stored == 35
        with pytest.raises(ServiceError, match="locked by another run"):
            fetch_from(crossref, folder)
    assert fetch_from(crossref, folder).stored == 35


def test_a_newer_format_is_refused(crossref, folder):
    fetch_from(crossref, folder)
    with closing(sqlite3.connect(folder / ".biblift-fetch" / "crossref.sqlite")) as ledger:
        ledger.execute("PRAGMA user_version = 2")
    with pytest.raises(UsageError, match=r"format version 2.*upgrade biblift"):
        fetch_from(crossref, folder)
