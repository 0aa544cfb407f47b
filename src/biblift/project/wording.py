"""Changes in words, for a terminal."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from biblift.errors import counted
from biblift.project.changes import Changed, Changes, Item
from biblift.project.fields import Value, as_list

_LONGEST_BRIEF = 300


def headline(changes: Changes) -> str:
    """
    >>> headline(Changes(added=[Item("urn:a", "A."), Item("urn:b", "B.")]))
    '2 works added.'
    """
    numbers = {
        "added": len(changes.added),
        "removed": len(changes.removed),
        "changed": len({each.publication for each in changes.changed}),
        "joined": len(changes.joined),
        "split": len(changes.split),
    }
    parts: list[str] = []
    for fate, number in numbers.items():
        if number:
            parts.append(f"{number:,} {fate}" if parts else f"{counted(number, 'work')} {fate}")
    doubts = f"; {counted(len(changes.doubts), 'new doubtful pair')}" if changes.doubts else ""
    return f"{', '.join(parts) or 'No work changed'}{doubts}."


def lines(changes: Changes, most: int | None = None) -> Iterator[str]:
    """Each kind under its heading: all, or in brief the first `most` of each."""
    by_work = groupby(changes.changed, attrgetter("publication"))
    sections = {
        "Added": [_work(each) for each in changes.added],
        "Removed": [[*_work(each), each.why] for each in changes.removed],
        "Changed": [_changed(list(own), most) for _, own in by_work],
        "Joined": [[*_work(x), *_others("from", x.parts)] for x in changes.joined],
        "Split": [[*_work(x), *_others("into", x.into)] for x in changes.split],
        "New doubtful pairs, for `biblift review`": [
            [f"{each.kind}: {' / '.join(each.sides)}"] for each in changes.doubts
        ],
    }
    for heading, items in sections.items():
        yield from [f"{heading}:"] if items else ()
        for first, *rest in items[:most]:
            if most is not None and len(rest) > most + 1:
                rest[most:] = [f"… and {len(rest) - most:,} more"]
            for line in (f"  {first}", *(f"    {each}" for each in rest if each)):
                is_long = most is not None and len(line) > _LONGEST_BRIEF
                yield f"{line[: _LONGEST_BRIEF - 1]}…" if is_long else line
        if most is not None and len(items) > most:
            yield f"  … and {len(items) - most:,} more"


def _work(item: Item) -> list[str]:
    return [item.title, item.publication]


def _others(word: str, items: list[Item]) -> list[str]:
    return [f"{word} {each.publication} {each.title}" for each in items]


def _changed(own: list[Changed], most: int | None) -> list[str]:
    return [*_work(own[0]), *(f"{x.field}: {_difference(x.old, x.new, most)}" for x in own)]


def _difference(old: Value | None, new: Value | None, most: int | None = None) -> str:
    """
    >>> _difference("2020", "2021"), _difference(None, "1-8"), _difference(["a", "b"], ["a", "c"])
    ('"2020" became "2021"', 'gained "1-8"', 'lost "b" and gained "c"')
    >>> _difference(None, ["a", "b", "c"], most=1)
    'gained "a" and 2 more'
    """
    before, after = as_list(old), as_list(new)
    both = set(before).intersection(after)
    lost, gained = ([each for each in values if each not in both] for values in (before, after))
    if (isinstance(old, str) and isinstance(new, str)) or not (lost or gained):
        return f"{_quoted(before, most)} became {_quoted(after, most)}"
    parts = {"lost": lost, "gained": gained}
    return " and ".join(
        f"{word} {_quoted(values, most)}" for word, values in parts.items() if values
    )


def _quoted(values: list[str], most: int | None) -> str:
    shown = [f'"{" ".join(each.split())}"' for each in values[:most]]
    more = f" and {len(values) - len(shown):,} more" if values[len(shown) :] else ""
    return ", ".join(shown) + more
