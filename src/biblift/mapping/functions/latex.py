"""The fields of BibTeX, which are LaTeX throughout, as plain text."""

import re
from functools import cache, lru_cache
from unicodedata import normalize

from biblift.mapping.functions.tex import ACCENTS, without_tex
from biblift.mapping.registry import function

_IS_MARKED = re.compile(r"""[\\{}$~`"]|--|''""").search
_ACCENTS = ACCENTS | {"d": "\u0323", "b": "\u0331"}
_ACCENTS |= {"acute": "\u0301", "grave": "\u0300", "ddot": "\u0308"}
_GROUP = r"\{((?>[^{}]|\{[^{}]{0,999}+\}){0,999}+)\}"
# Many programs leave the dollar of a price unescaped.
_FORMULA = re.compile(
    r"((?<!\\)\$(?:(?=[^$]{0,500}\\)[^$]{1,500}+|(?!\s)[^$]{1,500}+(?<![\s(-]))(?<!\\)\$(?![0-9])"
    r"|\\\([^$]{1,500}?\\\))"
)
_QUOTATION = re.compile(rf"\\(?:enquote|mkbibquote)\*? ?{_GROUP}")
_UNPRINTED = re.compile(rf"\\(?:noopsort|href|index|footnote|thanks|[hv]space\*?) ?{_GROUP}")
_GERMAN_UMLAUT = re.compile(r'(?<=[A-Za-z])"(?=[aou][a-z])')
_SWITCH = re.compile(
    r"relax|protect|par|em|it|bf|rm|sc|sf|sl|tt|(?:it|sc|sl|up)shape|(?:bf|md)series|small|large"
    r"|(?:rm|sf|tt)family|normalfont|footnotesize|xspace|unskip|allowbreak|nobreak"
)
_TOKEN = re.compile(
    r"""\\(?P<accent>[`'^~=."]|(?:[uvHckrdb]|acute|grave|ddot)(?![A-Za-z])) ?\{{0,3}"""
    r"(?:\\(?P<base>[A-Za-z]++) ?|(?P<letter>[^\W\d_]))"
    r"|\\(?P<name>[A-Za-z]++)(?P<space> ?)(?P<argument>(?=\{[^}]))?"
    r"|\\.|---?|``|''|[{}~`]"
)
_SIGNS = {"{": "", "}": "", "~": " ", "--": "–", "---": "—", "``": "“", "''": "”", "`": "‘"}
_SIGNS |= {r"\\": " ", r"\,": " ", r"\;": " ", r"\-": "", r"\/": "", r"\@": "", r"\!": ""}
_NAMED = {"hyphen": "-", "slash": "/", "backslash": "\\", "textbar": "|", "textquotesingle": "'"}
_NAMED |= {"textasciicircum": "^", "textasciitilde": "~", "textquotedbl": '"', "ldots": "…"}
_NAMED |= {"varepsilon": "ε", "sqrt": "√"}


@function
def tex_text(text: str) -> str:
    r"""What LaTeX prints for a field, with its capitals. A formula that needs TeX stays.

    >>> tex_text(r"{G\"{o}del}'s {{DNA}} \& \emph{Bj\o rn}~--- ``$\alpha$--stable'' at 5%")
    "Gödel's DNA & Bjørn — “α–stable” at 5%"
    >>> tex_text(r"\v{S}ustr, Mart{\'\i}n, \METAFONT, {\ensuremath{\leq}} $O(n^{2/3})$")
    'Šustr, Martín, METAFONT, ≤ $O(n^{2/3})$'
    """
    if not _IS_MARKED(text):
        return " ".join(text.split()) if "\n" in text else text
    text = " ".join(text.split())
    if '"' in text:
        text = _GERMAN_UMLAUT.sub(r'\\"', text)
    if "$" not in text and "\\(" not in text:
        return _prose(text)
    # Mendeley escapes the TeX in a title again, and Zotero and dblp do the like.
    if "$\\backslash$" in text:
        text = text.replace("$\\backslash$", r"\textbackslash{}")
    parts = _FORMULA.split(text)
    return "".join(without_tex(x) if at % 2 else _prose(x) for at, x in enumerate(parts))


@function
def tex_verbatim(text: str) -> str:
    r"""An address or an identifier, without the braces and escapes that some programs add.

    >>> tex_verbatim(r"\url{https://a.example/~b--c{\_}d\%20}")
    'https://a.example/~b--c_d%20'
    """
    if "\\" not in text and "{" not in text:
        return text
    return re.sub(
        r"\\url\b|\\(text[a-z]+) ?|\\(?=\W|_)|[{}]",
        lambda x: _symbol(x[1]) or "" if x[1] else "",
        text,
    )


def _prose(text: str) -> str:
    if "\\" not in text:
        return _TOKEN.sub(_printed, text)
    text = _QUOTATION.sub(r"“\1”", _UNPRINTED.sub("", text))
    return normalize("NFC", _TOKEN.sub(_printed, text))


def _printed(token: re.Match[str]) -> str:
    if token.lastgroup is None:
        return _SIGNS.get(token[0], token[0][1:])
    if accent := token["accent"]:
        # An accent takes the place of the dot on an i or a j.
        base = token["base"] or token["letter"]
        is_symbol = token["base"] not in (None, "i", "j")
        return ((_symbol(base) or "") if is_symbol else base) + _ACCENTS[accent]
    name, space = token["name"], token["space"]
    if (symbol := _symbol(name)) is not None:
        # TeX drops the space after a command, but few mean that, except within a word.
        return symbol if symbol.isalpha() and len(name) < 3 and symbol < "ɐ" else symbol + space
    # An unknown command is a style if it has an argument, and else most likely a logo.
    return "" if token["argument"] is not None or _SWITCH.fullmatch(name) else name + space


@lru_cache(4096)
def _symbol(name: str) -> str | None:
    if symbol := _NAMED.get(name) or _symbols().get(name):
        return symbol
    from pylatexenc.latex2text import get_default_latex_context_db  # type: ignore[import-untyped]

    text = getattr(get_default_latex_context_db().get_macro_spec(name), "simplify_repl", None)
    return text if isinstance(text, str) and len(text) == 1 else None


@cache
def _symbols() -> dict[str, str]:
    """The commands that stand for one character, as pylatexenc lists them."""
    from pylatexenc.latexencode import get_builtin_uni2latex_dict  # type: ignore[import-untyped]

    symbols: dict[str, str] = {}
    for code, command in sorted(get_builtin_uni2latex_dict().items()):
        if found := re.fullmatch(r"(?:\\ensuremath\{)?\\([A-Za-z]+)\}?", command):
            symbols.setdefault(found[1], chr(code))
    return symbols | {"textbraceleft": "{", "textbraceright": "}", "textunderscore": "_"}
