"""Which of the names on a person's signatures is the person's."""

from collections.abc import Sequence

from rapidfuzz.distance import OSA

from biblift.model.people import Spelling
from biblift.resolving.people.likeness import likeness
from biblift.resolving.people.names import parse
from biblift.resolving.people.variants import is_latin
from biblift.spelling import compatible, fold

_YEARS_IN_PRESS = 1
"""For so long after a change of name, papers may still appear under the old one."""


def chosen_name(spellings: Sequence[Spelling]) -> str:
    """The name that a person mostly uses, or the one that has replaced it."""
    best = min([each.authority for each in spellings])
    own = [each for each in spellings if each.authority is best]
    usual = _usual(own) if len(own) > 1 else own[0]
    while len(own) > 1 and usual.until:
        others = [each for each in own if each.until and _is_another_name(each, usual)]
        until = max([each.until for each in own if each not in others])
        own = [each for each in others if each.since >= until - _YEARS_IN_PRESS]
        if all(each.until <= until for each in own):
            break
        newer = _usual(own)
        if parse(newer.name).abbreviated > parse(usual.name).abbreviated:
            break
        usual = newer
    return usual.name


def _is_another_name(spelling: Spelling, usual: Spelling) -> bool:
    """Not so a shorter form, another script or a typing error. An added family name must recur."""
    name, known = parse(spelling.name), parse(usual.name)
    if is_latin(spelling.name) != is_latin(usual.name) or not name.first:
        return False
    if alike := likeness(name, known):
        is_longer = alike.difference == "part of the name" and len(name.words) > len(known.words)
        return is_longer and spelling.uses > 1
    is_slip = spelling.uses == 1 and OSA.distance(fold(spelling.name), fold(usual.name)) <= 1
    return not (is_slip or compatible(spelling.name, usual.name))


def _usual(spellings: list[Spelling]) -> Spelling:
    """The one that is mostly used, written in full.

    A spelling has its own uses, and those of the spellings that lack its first name, its accents or
    its small letters. So "A. Alpha" and "ADA ALPHA" count for "Ada Alpha".
    """

    def votes(name: str) -> int:
        return sum([each.uses for each in spellings if _stands_for(each.name, name)])

    return min(
        spellings, key=lambda x: (x.name.isupper(), -votes(x.name), -x.uses, _brevity(x.name))
    )


def _stands_for(short: str, full: str) -> bool:
    if short == full or (short.isupper() and short == full.upper()):
        return True
    if short.isascii() and not full.isascii() and fold(short) == fold(full):
        return True
    return parse(short).abbreviated and not parse(full).abbreviated and compatible(short, full)


def _brevity(name: str) -> tuple[int, int, bool, str]:
    words = name.replace(".", " ").replace("-", " ").split()
    return -sum(len(word) for word in words if len(word) > 1), -len(words), name.isascii(), name
