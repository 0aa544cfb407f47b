"""Which of the works that are absent from the input may be so by accident."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import unquote

import msgspec

from biblift.pushing.works import Work

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*("|$)|[\[\]{}]')
_RESOLVER = re.compile(r"https?://(?:dx\.)?doi\.org/")


@dataclass(frozen=True, kw_only=True)
class Omissions:
    """What a run knows about the records that are not in its graph."""

    rejected: Callable[[], Iterable[tuple[str, object]]] = tuple
    """Gives each one's work's term, or "" for none, with the record or its unreadable text."""
    dropped: Collection[str] = frozenset()
    """The terms of the works that a correction drops."""
    skipped: Collection[str] = frozenset()
    """The terms of the works that were read, and left out for another reason."""
    suspect_files: Collection[str] = ()
    """A sentence about each file that was passed over, but may be a failed download.

    The state keeps these sentences, so a change of wording makes an old file suspect again.
    """


def perhaps_missing(absent: list[Work], omissions: Omissions) -> tuple[list[Work], str]:
    """The works that a rejected record may have described, and why.

    A record that still shows its id stands for that work alone. Any other may stand for any.
    """
    by_name = {_plain(name[1:-1]): work for work in absent for name in work.names}
    named: dict[str, Work] = {}
    nameless = 0
    for term, record in omissions.rejected() if absent else ():
        names = map(_plain, [term[1:-1], *_own_texts(record)])
        found = {by_name[name].term: by_name[name] for name in names if name in by_name}
        named |= found
        nameless += not (term or found)
    if nameless:
        return absent, f"{nameless:,} of the input's records could not be read"
    return list(named.values()), "some records that were pushed before are now rejected"


def _plain(name: str) -> str:
    return _RESOLVER.sub("", unquote(name)).casefold()


def _own_texts(record: object) -> Iterator[str]:
    r"""The texts at the top level of a record, which unlike its references are about itself.

    Unreadable text has them only if it is the start of one record: other damage may hide several.

    >>> list(_own_texts(r'{"DOI": "10.5\/a", "reference": [{"DOI": "10.5/b"}], "url": "10.5/'))
    ['DOI', '10.5/a', 'reference', 'url']
    >>> list(_own_texts('{"DOI": "10.5/a", "title": ["A"DOI": "10.5/b"}'))
    []
    """
    if isinstance(record, dict):
        yield from (value for value in record.values() if isinstance(value, str))
    elif isinstance(record, str) and _is_cut_short(record):
        depth = 0
        for token in _TOKEN.finditer(record):
            depth += (token[0] in "[{") - (token[0] in "]}")
            if depth == 1 and token[1]:
                yield msgspec.json.decode(token[0])


def _is_cut_short(text: str) -> bool:
    try:
        msgspec.json.decode(text)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        return text.startswith("{") and "truncated" in str(error)
    return False
