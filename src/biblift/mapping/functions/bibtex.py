"""The fields of a BibTeX entry that a record quotes."""

import re

from biblift.mapping.registry import function

_FIELD = re.compile(r",\s*+([\w-]++)\s*+=\s*+")
_MARK = re.compile(r'\\.|[{}",]')
_BRACE_OR_AND = re.compile(r"[{}]|(?<=\s)(?i:and)(?=\s)")


@function
def bibtex_field(entry: str, name: str) -> str | None:
    """A field's text, without the braces or quotes around it.

    >>> entry = '@book{a, note = {x, year = 1}, Title = "On {M}oss", year = 2021}'
    >>> bibtex_field(entry, "title"), bibtex_field(entry, "year")
    ('On {M}oss', '2021')
    """
    end = 0
    while field := _FIELD.search(entry, end):
        end = _value_end(entry, field.end())
        if field[1].lower() == name:
            value = entry[field.end() : end].strip()
            return " ".join((value[1:-1] if value.startswith(("{", '"')) else value).split())
    return None


def _value_end(entry: str, start: int) -> int:
    depth, quoted = 0, False
    for mark in _MARK.finditer(entry, start):
        if depth == 0 and not quoted and mark[0] in ",}":
            return mark.start()
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        quoted ^= depth == 0 and mark[0] == '"'
    return len(entry)


@function
def bibtex_names(names: str) -> list[str]:
    """The names in a list of authors or editors.

    >>> bibtex_names("Tarnow, Ilka and {Moss and Fern Group} and others")
    ['Tarnow, Ilka', '{Moss and Fern Group}']
    """
    found, depth, start = [], 0, 0
    for mark in _BRACE_OR_AND.finditer(names):
        if mark[0] in "{}":
            depth += 1 if mark[0] == "{" else -1
        elif depth == 0:
            found.append(names[start : mark.start()].strip())
            start = mark.end()
    return [name for name in (*found, names[start:].strip()) if name != "others"]
