"""A source's API, as mappings/apis/<source>.yml describes it."""

from typing import Any

import msgspec

from biblift.errors import UsageError, did_you_mean
from biblift.files import MAPPINGS
from biblift.reading.yaml_file import load_yaml, plain

Record = dict[str, Any]


class _Part(msgspec.Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    pass


class Key(_Part, frozen=True):
    variable: str
    header: str


class Contact(_Part, frozen=True):
    variable: str
    parameter: str


class Rate(_Part, frozen=True):
    """The headers that allow so many requests in such an interval."""

    requests: str
    interval: str


class Budget(_Part, frozen=True):
    """The headers that tell the credits left, and the seconds until there are new ones."""

    remaining: str
    reset: str


class Fields(_Part, frozen=True):
    id: str
    doi: str
    volatile: list[str]


class Single(_Part, frozen=True):
    by_doi: str
    record: str = ""


class Listing(_Part, frozen=True):
    path: str
    size_parameter: str
    size: int
    records: str
    total: str
    next_cursor: str
    cursor_skips: bool = False


class Cut(_Part, frozen=True):
    flag: str
    list: str
    length: int
    by_id: str

    def applies(self, record: Record) -> bool:
        entries = at(record, self.list)
        full = isinstance(entries, list) and len(entries) == self.length
        return full or at(record, self.flag) is True


class DoiFilter(_Part, frozen=True):
    start: str
    separator: str
    most: int


class Refresh(_Part, frozen=True):
    """The filter for records changed since a day, and where a record has that day."""

    filter: str
    date: str


class SubUnits(_Part, frozen=True):
    """Where a ROR id gives the source's own id, and the filter that takes that id."""

    look_up: str
    filter: str


class Api(_Part, frozen=True):
    name: str
    url: str
    key: Key
    record: Fields
    single: Single
    filters: dict[str, str]
    dois: DoiFilter
    listing: Listing = msgspec.field(name="list")
    contact: Contact | None = None
    rate: Rate | None = None
    budget: Budget | None = None
    cut: Cut | None = None
    refresh: Refresh | None = None
    sub_units: SubUnits | None = None
    affiliated: tuple[str, ...] = ()
    whole_corpus: dict[str, str] | None = None


def load_api(source: str) -> Api:
    files = {path.stem: path for path in sorted((MAPPINGS / "apis").glob("*.yml"))}
    if source not in files:
        hint = did_you_mean(source, files) or f"; choose {' or '.join(files)}"
        raise UsageError(f'cannot fetch from "{source}"{hint}')
    try:
        return msgspec.convert(plain(load_yaml(files[source])), Api, strict=False)
    except msgspec.ValidationError as error:
        raise UsageError(f"{files[source]}: {error}") from None


def at(value: Any, path: str) -> Any:
    """What lies at a dotted path, or None.

    >>> at({"a": {"b": 1}}, "a.b"), at({"a": []}, "a.b"), at(7, "")
    (1, None, 7)
    """
    for key in filter(None, path.split(".")):
        value = value.get(key) if isinstance(value, dict) else None
    return value
