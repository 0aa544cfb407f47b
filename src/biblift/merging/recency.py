"""Which of two files is the newer, for records that do not say when they were changed.

A copy or a git clone gives all files the same time, but keeps their names. So a date in a name goes
before the time, and names decide between files that were written at once.
"""

import calendar
import re
from functools import lru_cache

_DATE = re.compile(r"(?<!\d)(20\d\d)(?:[-_]|(?=\d{4}))(0[1-9]|1[0-2])(?:[-_]?([0-3]\d))?(?!\d)")
_NUMBER = re.compile(r"\d+")
_AT_ONCE = 1.0
"""Seconds."""
_DAY = 86_400

Recency = tuple[float, float, str]


def recency(file: str, saved: float, latest: float) -> Recency:
    """Greater is newer. `latest` is when the last of the files that are compared was saved.

    >>> recency("2024-06/list.json", 5, 900) > recency("list-20240531.json", 900, 900)
    True
    >>> recency("list (10).json", 5.0, 5.2) > recency("list (9).json", 5.2, 5.2)
    True
    """
    saved = latest if latest - saved < _AT_ONCE else saved
    start, end = _period(file) or (saved, saved)
    return min(max(start, saved), end), saved, _counted_name(file)


@lru_cache(maxsize=1024)
def _period(file: str) -> tuple[int, int] | None:
    """The month or day in the name of the file, else of its folder."""
    dates = _DATE.findall("/".join(re.split(r"[/\\]", file)[-2:]))
    if not dates:
        return None
    year, month, day = (int(each or 0) for each in dates[-1])
    start = calendar.timegm((year, month, day or 1, 0, 0, 0))
    return start, start + _DAY * (1 if day else calendar.monthrange(year, month)[1]) - 1


@lru_cache(maxsize=1024)
def _counted_name(file: str) -> str:
    """Sorts as people number files: "list.json", "list (2).json", "list (10).json"."""
    return _NUMBER.sub(lambda number: number[0].zfill(20), re.sub(r"(?:\.[a-z]\w*)+$", "", file))
