"""Lists that biblift wrote. Read beside their records, they would bring back what was deleted."""

import re
from collections.abc import Collection

from biblift.reading import limits
from biblift.reading.streams import Stream

_TABLE = b"key,type,year,title,authors,editors,venue,container,"
# How a list of ours starts -> each of its entries, with its key if that stands where we put it.
_LAYOUTS = {
    rb"@[a-z]+\{\S+,\r?\n  \w+ += \{": rb"(?m)^\s*@\w+\s*[{(](\S*)",
    rb"TY  - \w+\r?\nID  - ": rb"(?m)^TY  - .*\n(?:ID  - (\S*))?",
    rb'\[\r?\n\{"id":"': rb'(?m)^\s*\{(?:"id":"([^"]*))?',
}


def is_own_list(stream: Stream, sources: Collection[str]) -> bool:
    """Whether a list has our layout, and only keys like doi/10.5555/a, which end our IRIs."""
    head = stream.head.removeprefix(b"\xef\xbb\xbf")
    entry = next((each for start, each in _LAYOUTS.items() if re.match(start, head)), None)
    if entry is None:
        return head.startswith(_TABLE)
    text = stream.peek(limits.PIECE_BYTES).removeprefix(b"\xef\xbb\xbf")
    # The last entry of a long list's start may be cut.
    keys = re.findall(entry, text)[: -1 if len(text) > limits.PIECE_BYTES // 2 else None]
    ours = ["doi/", *(f"{name}/" for name in sources)]
    # dblp's own BibTeX has the same layout, and its keys are ours under --link-dblp.
    if not head.startswith(b"@") or b"= {biblift}" in text:
        ours.append("DBLP:")
    return all(key.startswith(tuple(map(str.encode, ours))) for key in keys)
