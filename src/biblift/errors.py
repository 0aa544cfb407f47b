"""The errors that users meet. Any other exception is a bug of ours and keeps its traceback."""

from collections.abc import Iterable


class BibliftError(Exception):
    """A failure whose message names its place and its cause."""

    exit_code = 1


class DataError(BibliftError):
    """The data failed: it is unreadable, or nothing in it was accepted."""

    exit_code = 1


class UsageError(BibliftError):
    """The call, a mapping, a shape or a query is wrong."""

    exit_code = 2

    @classmethod
    def newer(cls, path: object, found: int, known: int) -> "UsageError":
        """For a file that a later release has written."""
        return cls(
            f"{path}: has format version {found}, and this biblift knows only {known};"
            " upgrade biblift"
        )


class ServiceError(BibliftError):
    """A server or the disk failed."""

    exit_code = 3


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of a message that suggests the closest known word, if one is close.

    >>> did_you_mean("titel", ["title", "year"])
    '; did you mean "title"?'
    """
    from difflib import get_close_matches

    closest = get_close_matches(word, sorted(known), n=1)
    return f'; did you mean "{closest[0]}"?' if closest else ""


def counted(number: int, noun: str) -> str:
    """A number with its noun, whose plural ends in "s" unless "(s)" marks another place.

    >>> counted(1, "note"), counted(2, "citing work"), counted(1200, "file(s) passed over")
    ('1 note', '2 citing works', '1,200 files passed over')
    """
    start, _, rest = noun.partition("(s)")
    return f"{number:,} {start}{'' if number == 1 else 's'}{rest}"
