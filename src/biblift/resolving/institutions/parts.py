"""Cutting an affiliation into its parts: departments, names of institutions, and the address."""

import html
import re
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from biblift.resolving.institutions.vocabulary import Kind, Words, vocabulary

_LONGEST_TEXT = 1000
_NOISE = re.compile(r"#(?:TAB|[RN])#|</?\w+>|(?:[Ee]-?mail:? ?)?(?<!\S)\S+@\S+|https?://\S+")
_HAS_NOISE = re.compile(r"[#<@&]|://")
_FOOTNOTE = re.compile(r"^[\W\d_]*(?:[a-z] ?(?=[A-Z][a-z]{2}))?(?:(?:From|and) )?")
_BREAK = re.compile(r"[,;:()\[\]|/，；\n]| [-–—]+ | [–—]|\.(?<=[a-z]{7}\.) ")
_GLUED = re.compile(r"[A-Z\d](?<=[a-z]{4}.)(?=[a-z]{2}|[A-Z]\b|\d{2})")
_DIGIT = re.compile(r"\d")
_STATE = re.compile(r"[A-Z]{2}")
_AND = re.compile(r" (?:and|&|et|und) ")
_ENDS_LIST = re.compile(r" ?(?:and|&) ")

_Token = tuple[str, Words]
"""What stands between spaces, and its words."""
_WRITTEN, _WORDS = itemgetter(0), itemgetter(1)


class Part(NamedTuple):
    text: str
    words: Words
    """Those of the name alone, if it was run together with a department or an address."""
    kind: Kind
    all_words: Words
    country: str | None = None
    after_unit: bool = False
    open_end: bool = False
    home: str | None = None
    """Where the institution is whose acronym it has."""


def parts_of(text: str, country: str | None = None) -> list[Part]:
    """
    >>> [part.text for part in parts_of("1Moss Dept., Fern, Rush, and Reed Institute (FRRI), UK")]
    ['Moss Dept', 'Fern, Rush, and Reed Institute', 'UK']
    """
    known, text = vocabulary(), text[:_LONGEST_TEXT]
    if _HAS_NOISE.search(text):
        text = _NOISE.sub(" ", html.unescape(text))
    parts: list[Part] = []
    for piece in _BREAK.split(text):
        found = _read(piece)
        if parts and found and found[0].kind is Kind.WHOLE and _goes_on(parts, piece, found[0]):
            found = _read(f"Department of {piece}")
        for part in found:
            # Most parts just follow the one before them.
            if parts and (
                part.words[-1] in known.legal
                or part.text.isupper()
                or parts[-1].text.isupper()
                or " and " in piece
                or " & " in piece
            ):
                _attach(parts, part, piece)
            else:
                parts.append(part)
    if any(part.home for part in parts):
        named = {country, *(part.country for part in parts)} - {None}
        return [_abroad(x) if named and x.home and x.home not in named else x for x in parts]
    return parts


def _attach(parts: list[Part], part: Part, piece: str) -> None:
    """A legal form, the end of a list, or a name's own acronym is no part by itself."""
    if len(part.words) <= 2 and vocabulary().legal.issuperset(part.words) and part.text != "CO":
        parts[-1] = parts[-1]._replace(kind=Kind.WHOLE)
    elif part.kind >= Kind.UNIT and _ENDS_LIST.match(piece):
        _end_list(parts, part)
    elif _ends_short_list(parts[-1], part):
        parts[-1] = _joined(f"{parts[-1].text}, {part.text}")
    elif _abbreviates(parts[-1].text, part):
        parts[-1] = part
    elif not _abbreviates(part.text, parts[-1]):
        parts.append(part)


def _goes_on(parts: list[Part], piece: str, part: Part) -> bool:
    """As a department does in "Dept. of Soil, Air and Water Sciences University of Mossland"."""
    known = vocabulary()
    if part.after_unit or not (joint := _AND.search(piece)):
        return False
    last = next((each for each in reversed(parts) if not _is_list_item(each)), parts[0])
    is_listing = known.heads.isdisjoint(known.words(piece[: joint.start()]))
    return is_listing and last.words[0] in known.departments


def _end_list(parts: list[Part], last: Part) -> None:
    """Commas also stand within a name, as in "National Heart, Lung, and Blood Institute"."""
    known, start = vocabulary(), len(parts)
    while start and _is_list_item(parts[start - 1]):
        start -= 1
    if start < len(parts) and last.words[0] not in known.heads | known.unit:
        has_head = not known.heads.isdisjoint(last.words) or last.words[-1] in known.unit
        if start and not has_head and parts[start - 1].kind != Kind.ADDRESS:
            start -= 1  # As in "Institute of Moss, Fern, and Lichen".
        if known.whole.isdisjoint(last.words) and len(parts) - start > 1:
            items = ", ".join(part.text for part in parts[start:])
            parts[start:] = [_joined(f"{items}, and {last.text}")]
            return
    parts.append(last)


def _ends_short_list(first: Part, last: Part) -> bool:
    """As in "National Heart, Lung and Blood Institute" and "Institute of Moss, Fern and Reed"."""
    known, written = vocabulary(), last.text.split()
    if len(written) < 3 or not _AND.fullmatch(f" {written[1]} "):
        return False
    if last.kind is Kind.LESSER and last.words[-1] in known.lesser:
        return first.kind is Kind.PLAIN and len(first.words) == 2
    return first.kind is Kind.LESSER and first.words[0] in known.lesser and _is_list_item(last)


def _joined(text: str) -> Part:
    words = vocabulary().words(text)
    return Part(text, words, vocabulary().kind(words), words)


def _is_list_item(part: Part) -> bool:
    is_plain = part.kind in (Kind.PLAIN, Kind.UNIT) and vocabulary().unit.isdisjoint(part.words)
    return is_plain and len(part.words) <= 3


def _abbreviates(acronym: str, name: Part) -> bool:
    return name.kind >= Kind.LESSER and _are_initials(acronym, name.text)


def _are_initials(acronym: str, name: str) -> bool:
    if not (acronym.isupper() and len(acronym) > 2 and acronym.isalpha()):
        return False
    initials = iter([word[0] for word in name.upper().replace("-", " ").split()])
    return all(letter in initials for letter in acronym)


def _abroad(part: Part) -> Part:
    """In Italy, "IIT" is no Indian Institute of Technology."""
    known = vocabulary()
    words = known.literal_words(part.text)
    if not known.heads.isdisjoint(words) and len(words) > 1:
        return part  # A branch, as "MIT Media Lab Europe" is.
    return part._replace(words=words, all_words=words, kind=Kind.LESSER)


@lru_cache(1 << 13)
def _read(piece: str) -> tuple[Part, ...]:
    """The text between two punctuation marks, cut also between two names that "and" joins."""
    piece = _FOOTNOTE.sub("", piece, 1).rstrip(' .*†‡"')
    if len(piece) > 30:
        piece = _GLUED.sub(r" \g<0>", piece)
    texts, start = [], 0
    for joint in _AND.finditer(piece):
        if _are_two_names(piece[start : joint.start()], piece[joint.end() :]):
            texts.append(piece[start : joint.start()])
            start = joint.end()
    return tuple(filter(None, map(_part, [*texts, piece[start:]])))


def _are_two_names(one: str, other: str) -> bool:
    """Not so in "Institute of Food and Health Research" or "X Institute and State University"."""
    known = vocabulary()
    left, right = known.words(one), known.words(other)
    if not left or not right:
        return False
    if known.heads.isdisjoint(right) and right[-1] not in known.legal:
        is_acronym = other.isupper() and not one.isupper() and len(other) > 2
        return (is_acronym or known.is_listed(right)) and _is_name(left)
    if left in known.countries or (right[0] in known.whole and known.whole.isdisjoint(left)):
        return _is_name(right)
    if not _is_name(left) or not _is_name(right):
        return False
    if right[0] in known.qualifiers or known.is_subject(right[0]):
        return False
    if left[-1] in known.heads or known.is_listed(left):
        return True
    # After "Mossland University of", a list of subjects may go on.
    return known.kind(left) > Kind.LISTED and (
        left[0] in known.heads or known.kind(right) > Kind.LESSER
    )


def _is_name(words: Words) -> bool:
    known = vocabulary()
    if not words or known.kind(words) < Kind.LESSER:
        return False
    return not known.is_generic(words) or known.is_listed(words)


@lru_cache(1 << 14)
def _token(written: str) -> _Token:
    return written, vocabulary().words(written)


def _words_of(tokens: list[_Token]) -> Words:
    return sum(map(_WORDS, tokens), ())


def _text_of(tokens: list[_Token]) -> str:
    return " ".join(map(_WRITTEN, tokens))


def _part(text: str) -> Part | None:
    """With the department or the address that no comma sets off taken from the name."""
    known, tokens = vocabulary(), list(map(_token, text.split()))
    if not (everything := _words_of(tokens)):
        return None
    if country := known.countries.get(tuple(filter(str.isalpha, everything))):
        return Part(text, everything, Kind.ADDRESS, everything, country)
    kind = known.kind(everything)
    if len(tokens) < 2 or known.heads.isdisjoint(everything) or known.is_listed(everything):
        home = known.home_of(text) if kind >= Kind.LESSER else None
        return Part(_text_of(tokens), everything, kind, everything, home=home)
    if everything[-1] in known.ends_of_countries:
        tokens, country = _without_country(tokens)
    if _DIGIT.search(text) or len(set(everything)) < len(everything):
        tokens = _without_address(tokens)
    tokens = _without_initials(tokens)
    rest = tokens if everything[0] in known.whole else _without_leading_unit(tokens)
    name = rest if known.units.isdisjoint(everything[1:]) else _without_trailing_unit(rest)
    words, text = _words_of(name), _text_of(name)
    kind = kind if words == everything else known.kind(words)
    if kind in (Kind.UNIT, Kind.LESSER) and (university := _university_of(words)):
        return Part(university, known.words(university), Kind.LISTED, everything, country)
    cuts = rest is not tokens, name is not rest or bool(country)
    return Part(text, words, kind, everything, country, *cuts, known.home_of(text))


def _university_of(school: Words) -> str | None:
    """As "Yale School of Medicine" is Yale University's."""
    known = vocabulary()
    if known.schools.isdisjoint(school):
        return None
    return known.short_names.get(school[:2]) or known.short_names.get(school[:1])


def _without_country(tokens: list[_Token]) -> tuple[list[_Token], str | None]:
    known = vocabulary()
    for start in range(max(1, len(tokens) - 3), len(tokens)):
        before = tokens[start - 1][1]
        # The country belongs to "University of Ghana" and "University of South Australia".
        if tokens[start][1] and before and before[-1] not in known.compass:
            country = known.countries.get(_words_of(tokens[start:]))
            if country and not known.is_generic(_words_of(tokens[:start])):
                has_state = start > 2 and _STATE.fullmatch(tokens[start - 1][0])
                return tokens[: start - 1 if has_state else start], country
    return tokens, None


def _without_address(tokens: list[_Token]) -> list[_Token]:
    """It begins at a number, or where the town comes again: "University of Oslo Oslo"."""
    known = vocabulary()
    for place in range(1, len(tokens)):
        (written, words), before = tokens[place], tokens[place - 1][1]
        is_number = written.isdigit() or (len(written) > 2 and _DIGIT.search(written))
        if len(written) <= 2 and not known.numbered.isdisjoint(before):
            continue
        is_town = before and words in (before[-len(words) :], tokens[0][1])
        if (is_number or (is_town and not known.is_generic(words))) and _is_name(
            _words_of(tokens[:place])
        ):
            return tokens[:place]
    return tokens


def _without_initials(tokens: list[_Token]) -> list[_Token]:
    """As in "Mossland Fern Institute MFI"."""
    if not tokens[0][0].isupper() and not tokens[-1][0].isupper():
        return tokens
    for (acronym, _), rest in ((tokens[0], tokens[1:]), (tokens[-1], tokens[:-1])):
        if _are_initials(acronym, _text_of(rest)) and _is_name(_words_of(rest)):
            return rest
    return tokens


def _without_leading_unit(tokens: list[_Token]) -> list[_Token]:
    """As in "School of Physics Mossland University" and "Fern Lab of the University of Oslo"."""
    known = vocabulary()
    head = next((n for n, (_, words) in enumerate(tokens) if known.whole.intersection(words)), 0)
    before = _words_of(tokens[:head])
    if before and known.hospital.isdisjoint(before) and _begins_name(tokens, head):
        name = [_token(known.without_elision(tokens[head][0])), *tokens[head + 1 :]]
        return name if _is_name(_words_of(name)) else tokens
    first = tokens[0][1]
    if known.units.isdisjoint(first) and not (head > 2 and known.departments.intersection(before)):
        return tokens
    start = 0
    for place, (written, words) in enumerate(tokens[: head or None]):
        is_subject = written.lower() in known.written_subjects
        if is_subject or all(word in known.units or known.is_subject(word) for word in words):
            # Up to a university, unknown words may be the department's too.
            start = place + 1 if start == place or (head and words) else start
    if start < 2:
        return tokens  # As in "Instituto Politécnico de Mossland".
    words = _words_of(tokens[start:])
    above = known.whole if known.unit.isdisjoint(first) else known.heads
    is_named = _is_name(words) and (not above.isdisjoint(words) or known.is_listed(words))
    return tokens[start:] if is_named else tokens


def _begins_name(tokens: list[_Token], head: int) -> bool:
    """Whether nothing before the word for "university" can belong to the name."""
    known, before = vocabulary(), _words_of(tokens[:head])
    is_after_unit = not known.units.isdisjoint(before)
    if not tokens[head - 1][1] or known.without_elision(tokens[head][0]) != tokens[head][0]:
        return is_after_unit or tokens[0][0].islower()
    is_romance = tokens[head][0].lower() in known.leading
    return is_romance and len(before) > 2 and before[-1] not in known.qualifiers


def _without_trailing_unit(tokens: list[_Token]) -> list[_Token]:
    """As in "Mossland University School of Law" and "University of Mossland Medical School"."""
    known = vocabulary()
    # A last word alone belongs to the name, as in "Mossland Polytechnic Institute".
    for place in range(1, len(tokens) - (tokens[-1][1] in (("institute",), ("college",)))):
        if known.units.isdisjoint(tokens[place][1][:1]) or not tokens[place - 1][1]:
            continue
        if not known.whole.isdisjoint(_words_of(tokens[place:])):
            continue
        if known.has_own_body(_words_of(tokens[: place + 1])):
            return tokens[: place + 1] if _is_unit_next(tokens[place + 1 :]) else tokens
        if _has_subject(tokens[:place]):
            return tokens[:place]
        for stop in range(place, max(0, place - 3), -1):
            name = _words_of(tokens[:stop])
            if not name or not tokens[stop - 1][1]:
                break
            if _is_complete(name):
                return tokens[:stop]
            if not known.is_generic(name[-1:]):
                break
    return tokens


def _is_unit_next(tokens: list[_Token]) -> bool:
    return bool(tokens) and not vocabulary().units.isdisjoint(tokens[0][1])


def _has_subject(tokens: list[_Token]) -> bool:
    """As "Mossland University of Technology" has."""
    known = vocabulary()
    return any(
        known.whole.intersection(words) and not following
        for (_, words), (_, following) in pairwise(tokens[1:])
    ) and known.is_generic(tokens[-1][1])


def _is_complete(name: Words) -> bool:
    known = vocabulary()
    if known.is_listed(name):
        return known.kind(name) == Kind.WHOLE
    if name[0] in known.whole:
        return not known.is_generic(name[-1:])
    return name[-1] in known.whole and not known.is_generic(name)
