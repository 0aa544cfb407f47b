"""A damaged field costs at most its own statements."""

import copy

import pytest

from tests.sources.invented import ORCID, SOURCES, Exported, Person, Work
from tests.sources.test_kinds_of_work import EXTRAS

ODD_VALUES = (None, "", '<a b> \\"', -1, 1e300, True, [], [[None]], [1, "x", {}], {"a": {"b": 1}})
ODD_VALUES += ([2019, 2020], ["de", "en"], [True, False], ["http://a.example", "http://b.example"])
# Without these a record is of no source, or has no id or no title.
NEEDED = {"DOI", "doi", "id", "key", "paperId", "title", "titles", "type", "attributes", "info"}


def places(value, path=()):
    """The path to every member, at any depth."""
    members = value.items() if isinstance(value, dict) else enumerate(value)
    for key, member in members:
        if key not in NEEDED:
            yield (*path, key)
        if isinstance(member, dict | list) and key not in ("title", "titles"):
            yield from places(member, (*path, key))


def replaced(record, path, value):
    record = holder = copy.deepcopy(record)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return record


@pytest.mark.parametrize("source", SOURCES)
def test_any_value_in_any_other_field_leaves_the_work(source, tmp_path):
    def record(number):
        authors = [Person("Ada", "Example", orcid=ORCID, id="7")]
        work = Work(doi=f"10.5555/{number}", number=number, authors=authors, cites=["10.5555/a"])
        written = SOURCES[source](work)
        written = written.get("attributes", written)
        return EXTRAS[source][0] | written if source in EXTRAS else written

    damage = [(path, value) for path in places(record(0)) for value in ODD_VALUES]
    records = [replaced(record(number), *each) for number, each in enumerate(damage)]
    report = Exported(records, tmp_path, extras=True).report
    assert report.exported == len(records) > 90, report.summary()
