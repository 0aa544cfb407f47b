"""Which works belong to a selection, and dropping those that no longer do."""

import pytest

from biblift import UsageError
from tests.fetching.stand_in import ROR, fetch_from, fetched_records, titles


def test_a_work_that_was_only_funded_is_left_out(crossref, folder):
    crossref.works[0] |= {"author": [], "funder": [{"id": [{"id": f"https://ror.org/{ROR}"}]}]}
    assert not fetch_from(crossref, folder).messages
    assert titles(fetched_records(folder)) == titles(crossref.works[1:])


def test_sub_units_and_the_whole_corpus_are_asked_for(openalex, folder):
    part = {"ror": "https://ror.org/02nr0ka47", "lineage": ["https://openalex.org/I7"]}
    openalex.works[0]["authorships"] = [{"institutions": [part]}]
    fetch_from(openalex, folder, whole_corpus=True)
    assert titles(fetched_records(folder)) == titles(openalex.works)
    assert openalex.requests[0].parameters["corpus"] == "all"


def test_pruning_drops_what_left_the_selection_but_not_most_of_it(api, folder):
    fetch_from(api, folder)
    gone = api.works.pop(0)
    fetch_from(api, folder, prune=True)
    assert titles(fetched_records(folder)) == titles(api.works)
    api.works = [gone]
    with pytest.raises(UsageError, match="add --allow-deletes"):
        fetch_from(api, folder, prune=True)
    assert len(titles(fetched_records(folder))) > 10
    fetch_from(api, folder, prune=True, allow_deletes=True)
    assert titles(fetched_records(folder)) == titles([gone])


def test_a_single_work_is_looked_up_by_the_form_that_costs_no_credit(openalex, folder):
    assert fetch_from(openalex, folder, doi=["10.5555/w1"]).stored == 1
    assert openalex.requests[0].path.startswith("/works/doi:")
