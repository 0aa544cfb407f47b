"""Creators as lists write them, and what other fields say of each.

A *listed name* is "Family, Given, Suffix", as in RIS. That of a group is in braces.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from biblift.mapping.functions.bibtex import bibtex_names
from biblift.mapping.functions.characters import excerpt
from biblift.mapping.functions.creators import is_organisation
from biblift.mapping.functions.latex import tex_text
from biblift.mapping.functions.text import slug
from biblift.mapping.registry import function
from biblift.mapping.runtime import note

_SUFFIX = r"(?:[JS]r|II|III|IV)\b\.?"
_INITIALS = r"(?:-?[^\W\d_a-z][a-z]?\.-?[a-z]?\.?){1,8}"
_INITIALS_LAST = re.compile(rf"([^,]{{1,200}}?) (?!{_SUFFIX}$)({_INITIALS})(?:,? ({_SUFFIX}))?")
_BETWEEN_NAMES = re.compile(rf", (?!(?:{_INITIALS}(?: {_INITIALS})?|{_SUFFIX})(?:,|$))")
_BRACE_OR_COMMA = re.compile(r"(?<!\\)[{},]")
_OWNED = re.compile(
    r"(?s)\[([^\]]*+)\] ?(.+)|\(([^)]*+)\) ?(.+)|((?:[^,;]++, [^,;]++; )*[^,;]++, [^,;]++), (.+)"
)
_ORCID = re.compile(r"([^/;\n]{1,200}+)/\s*([0-9X-]{19})")


class _Name(NamedTuple):
    family: str
    given: str | None = None
    suffix: str | None = None
    is_group: bool = False


@function
def bibtex_creators(text: str) -> list[str]:
    r"""The listed names in a field of BibTeX.

    >>> bibtex_creators(r"Ada van der Berg and M{\"u}ller, Jr., Bo and {Moss and Fern} and others")
    ['van der Berg, Ada', 'Müller, Bo, Jr.', '{Moss and Fern}']
    >>> bibtex_creators("Ada {Ruiz Paz} and Bo Sample and family=Berg, given=Cy, prefix=de")
    ['Ruiz Paz, Ada', 'Bo Sample', 'de Berg, Cy']
    """
    text = re.sub(r",? et\.? al\.?$", "", " ".join(text.split()))
    # Web of Science once put second braces around each field.
    if text.count(" and ") and text.count(",") > text.count(" and ") and _is_braced(text):
        text = text[1:-1]
    return [_from_bibtex(name) for name in bibtex_names(text) if name]


def _from_bibtex(name: str) -> str:
    if name.count(",") < 2 and "=" not in name and (plain := tex_text(name)) == name:
        if "," in name or name.istitle():
            return name
    elif _is_braced(name):
        return f"{{{tex_text(name)}}}"
    if "=" in name and "family" in (named := dict(re.findall(r"(\w+)=([^,]*)", name))):
        family = f"{named.get('prefix', '')} {named['family']}"
        parts = [family, named.get("given", ""), named.get("suffix", "")]
    else:
        from bibtexparser.middlewares.names import parse_single_name_into_parts

        split = parse_single_name_into_parts(name, strict=False)
        # Several people with commas between them are told apart later.
        if name.count(",") > 2 or (split.jr and len(" ".join(split.jr)) > 7):
            return tex_text(name)
        parts = [" ".join(each) for each in (split.von + split.last, split.first, split.jr)]
    plain = ", ".join(filter(None, (tex_text(each).strip().replace(",", "") for each in parts)))
    return tex_text(name) if "," not in name and is_organisation(plain) else plain


def _is_braced(text: str) -> bool:
    r"""Whether one pair of braces holds all of a text, unlike those of "{\O}st{\aa}"."""
    depth = 0
    for mark in _BRACE_OR_COMMA.finditer(text) if text[:1] == "{" else ():
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth == 0:
            return mark.end() == len(text)
    return False


@function
def abbreviated_names(text: str) -> list[str]:
    """The listed names in a text that has initials after each family name.

    >>> abbreviated_names("Ruiz Paz A.B., Sample, J.-P., Berg C., Jr., Neeraj")
    ['Ruiz Paz, A.B.', 'Sample, J.-P.', 'Berg, C., Jr.', 'Neeraj']
    """
    names = text.split(";") if ";" in text else _BETWEEN_NAMES.split(text)
    return [family_first(name.strip()) for name in names if name.strip()]


@function
def dotted_initials(name: str) -> str:
    """A listed name whose given name is only capitals, with a stop after each.

    >>> dotted_initials("Example, AB"), dotted_initials("EXAMPLE, ANNA")
    ('Example, A.B.', 'EXAMPLE, ANNA')
    """
    return re.sub(r"(?<=, )[A-Z]{1,3}$", lambda initials: ".".join(initials[0]) + ".", name)


@function
def family_first(name: str) -> str:
    """A name that ends in initials as a listed name; any other as it is.

    >>> family_first("Ruiz Paz A.B."), family_first("Ada Example Jr.")
    ('Ruiz Paz, A.B.', 'Ada Example Jr.')
    """
    found = _INITIALS_LAST.fullmatch(name) if "." in name else None
    return ", ".join(filter(None, found.groups())) if found and not is_organisation(name) else name


@lru_cache(1024)
def _parts(name: str) -> _Name:
    if name[:1] == "{" and name[-1] == "}":
        return _Name(name[1:-1], is_group=True)
    parts = [each.strip() for each in name.split(",")]
    if len(parts) == 1:
        return _Name(name, is_group=is_organisation(name))
    # EndNote marks an organisation with a comma at its end, or with a doubled one.
    if not parts[1]:
        return _Name(name.replace(",,", ",").rstrip(", "), is_group=" " in name.strip())
    if (
        name.count(" ") > 2
        and is_organisation(name)
        and not re.fullmatch(r"(?:\w\.\W*)+", parts[1])
    ):
        return _Name(name, is_group=True)
    if len(parts) == 3 and re.fullmatch(_SUFFIX, parts[1]):
        return _Name(parts[0], parts[2], parts[1])
    if len(parts) == 2 or (len(parts) == 3 and len(parts[2]) < 8):
        return _Name(parts[0], parts[1], parts[2] if len(parts) == 3 else None)
    return _Name(name)


@function
def name_part(name: str, part: str) -> str | None:
    """The "family" name, "given" name or "suffix" of a listed person, or the name of a "group".

    A name that is not in parts is all "family".

    >>> name_part("Example, Ada, Jr.", "given"), name_part("{Moss, Inc.}", "group")
    ('Ada', 'Moss, Inc.')
    """
    family, given, suffix, is_group = _parts(name)
    if is_group or part == "group":
        return family if is_group and part == "group" else None
    return family if part == "family" else given if part == "given" else suffix


@lru_cache(4096)
def _keys(name: str) -> tuple[str, str]:
    """The whole name, and the family name with an initial."""
    family, given, _, _ = _parts(family_first(name.strip()))
    return slug(f"{family} {given or ''}"), f"{slug(family)} {slug(given or '')[:1]}"


@lru_cache(4)
def _by_key(names: tuple[str, ...]) -> dict[str, str | None]:
    """Which creator another field means by a spelling; None if several have it."""
    found: dict[str, str | None] = {}
    for name in names:
        for key in _keys(name):
            found[key] = None if key in found else name
    return found


def _meant(spelling: str, known: dict[str, str | None]) -> str | None:
    whole, short = _keys(spelling)
    name = known.get(whole) or known.get(short)
    # "Li, Yan" is not "Li, Yu", though "Li, Y" is either.
    given = [re.match(r"[^\W\d_]*", _parts(x).given or "") for x in (spelling.strip(), name or "")]
    words = [slug(x[0]) for x in given if x and len(x[0]) > 1 and not x[0].isupper()]
    return (
        None
        if len(words) == 2 and not max(words, key=len).startswith(min(words, key=len))
        else name
    )


@function
def addresses_by_name(names: list[str], addresses: list[str]) -> list[str]:
    """Each address after the position of each creator whose name it starts with.

    One that names nobody is everybody's, if the work has only one creator or only one address.

    >>> names = ["Example, Ada", "Sample, Bo"]
    >>> addresses_by_name(names, ["[Example, A; Sample, B] Moss Inst", "(Sample B.) Fern Univ"])
    ['0 Moss Inst', '1 Moss Inst', '1 Fern Univ']
    """
    if not addresses:
        return []
    known, positions = _by_key(tuple(names)), {name: at for at, name in enumerate(names)}
    found = []
    for address in addresses:
        match = _OWNED.fullmatch(address)
        listed, rest = (x for x in match.groups() if x is not None) if match else ("", "")
        # Embase has an e-mail address after a name.
        owners = [_meant(re.sub(r", \S+@.*", "", each), known) for each in listed.split(";")]
        if match and (any(owners) or not match[5]):
            found += [f"{positions[owner]} {rest}" for owner in owners if owner]
        elif 1 in (len(names), len(addresses)):
            found += [f"{at} {address}" for at in range(len(names))]
    return found


@function
def addresses_by_position(names: list[str], texts: list[str], addresses: list[str]) -> list[str]:
    """The same, given a text for each creator in which that creator's addresses are run together.

    >>> addresses_by_position(["Ada"], ["Ada, Lab, Moss Univ"], ["Moss Univ", "Lab, Moss Univ"])
    ['0 Lab, Moss Univ']
    """
    found, longest_first = [], sorted(addresses, key=len, reverse=True)
    for at, text in enumerate(texts if len(texts) == len(names) else ()):
        own, rest = [], text
        for address in longest_first:
            if address in rest:
                own.append(address)
                rest = rest.replace(address, "")
        found += [f"{at} {address}" for address in sorted(own, key=text.find)]
    return found


@function
def orcid_of(name: str, names: list[str], text: str) -> str | None:
    """The name's iD in a text like "Example, Ada/0000-0002-1825-0097; …".

    >>> orcid_of("Example, A.", ["Example, A."], "Example, Ada/0000-0002-1825-0097")
    '0000-0002-1825-0097'
    """
    ids = _orcids(tuple(names), text).get(name, set())
    return next(iter(ids)) if len(ids) == 1 else None


@lru_cache(4)
def _orcids(names: tuple[str, ...], text: str) -> dict[str | None, set[str]]:
    found: dict[str | None, set[str]] = {}
    for spelling, orcid in _ORCID.findall(text):
        found.setdefault(_meant(spelling, _by_key(names)), set()).add(orcid)
    return found


@function
def beside(position: int, names: list[str], values: list[str]) -> str | None:
    """The value at a position, if there is one for each of the names.

    >>> beside(1, ["A", "B"], ["7", "8"]), beside(0, ["A", "B"], ["7"])
    ('8', None)
    """
    return values[position] if len(values) == len(names) > position >= 0 else None


@function
def numeral(text: str) -> str:
    """A whole number without what a spreadsheet or a data frame adds; any other text as it is.

    >>> numeral("30.0"), numeral("2,009"), numeral("1.5")
    ('30', '2009', '1.5')
    """
    if re.fullmatch(r"[1-9][0-9]{0,2}(?:[,.\s][0-9]{3})+", text):
        return re.sub(r"\D", "", text)
    return text.removesuffix(".0") if text[:-2].isdigit() else text


@function
def spelt_as(table: Mapping[str, str], text: str) -> str:
    """The key of the named table that differs from the text only in case, spaces or stops.

    >>> spelt_as({"bookSection": "a"}, "Book Section"), spelt_as({}, "Film")
    ('bookSection', 'Film')
    """
    if text in table:
        return text
    bare = slug(text).replace("-", "")
    return next((key for key in table if key.lower() == bare), text)


@function
def noted(cause: str, text: str) -> str | None:
    """Nothing; the report lists the text under the cause."""
    note(cause, excerpt(text))
    return None
