"""What ``<``, ``<=``, ``>`` and ``>=`` stand for."""

import re
from decimal import Decimal

from biblift.mapping.registry import function

_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")


@function
def less(left: str, right: str) -> bool:
    """Whether the first comes before the second: as numbers if both are, else as texts.

    >>> less("9", "10"), less("2019-12", "2020"), less("b", "a")
    (True, True, False)
    """
    if _NUMBER.fullmatch(left) and _NUMBER.fullmatch(right):
        return Decimal(left) < Decimal(right)
    return left < right


@function
def at_most(left: str, right: str) -> bool:
    """Whether the first does not come after the second."""
    return not less(right, left)
