"""TeX in titles, abstracts and names, as plain text where that loses nothing."""

import re
from html.entities import html5

from biblift.mapping.functions.characters import composed

ACCENTS = dict(
    zip(
        "`'^~=.\"uvHckr",
        "\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u0306\u030c\u030b\u0327\u0328\u030a",
        strict=True,
    )
)
_ACCENT = r"""(\{)?\\([`'^~=."]|[uvHckr](?=[{ ])) ?(\{)?\\?([A-Za-z])(?(3)\})(?(1)\})"""
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega"
)
_SIGNS = (
    "ell times pm le leq ge geq ne approx sim in cap cup setminus rightarrow leftarrow nabla "
    "oplus otimes perp"
)
# HTML's entities have TeX's names for these.
_SYMBOLS = {name: html5[f"{name};"] for name in f"{_GREEK} {_GREEK.title()} {_SIGNS}".split()}
_SYMBOLS |= {"infty": "∞", "varepsilon": "ε", "varphi": "φ", "to": "→", "neq": "≠", "cdot": "·"}
_SYMBOLS |= {"ldots": "...", "dots": "...", "log": "log ", "textendash": "–", "textemdash": "—"}
_SYMBOLS |= {"ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "aa": "å", "AA": "Å", "ae": "æ"}
_SYMBOLS |= {"TeX": "TeX", "LaTeX": "LaTeX"}
_SYMBOL = r"(\{)?\\([A-Za-z]++)(?:\{\})?(?(1) ?\})( ?)"
_FACES = (
    r"emph|text(?:it|bf|rm|sc|sf|tt|sl|subscript|superscript)?|math(?:rm|it|bf|sf|tt|cal)"
    r"|[mh]box|operatorname|ensuremath|boldsymbol|varvec|url"
)
_STYLED = rf"\\(?:{_FACES}) ?\{{([^{{}}]*+)\}}|\{{\\(?:it|em|bf|rm|sc|sf|tt) ?([^{{}}]*+)\}}"
# Springer prints a formula and then the whole TeX document that drew it.
_DOCUMENT = (
    r"(?s)( ?)\\documentclass\b.{0,1000}?\\begin ?\{document\}\s*+(.{0,1000}?)\\end ?\{document\}"
)
# A price is no formula: "$5 and $10".
_FORMULA = (
    r"\$\$([^$]{1,500}+)\$\$|\\\(([^$]{1,500}?)\\\)"
    r"|(?<![\\$])\$((?=[^$]{0,500}\\)[^$]{1,500}+|(?!\s)[^$]{1,500}+(?<![\s(-])|\S{1,20}?-)\$(?![0-9$])"
)
# BibTeX's braces keep a word's capitals; those of "{0,1}" or "{111}" are meant.
_PROTECTED = r"(?<![\^_\\}])\{((?=[^{}]{0,99}[A-Z])[^\W\d_][\w .'-]{0,99}+)\}"


def without_tex(text: str) -> str:
    r"""The text without TeX's commands. A formula that needs TeX stays, between single dollars.

    >>> without_tex(r"\emph{M\"{o}ss} in $$\mathbb {R}^3$$ with $\alpha $-stable {DNA}, for $5")
    'Möss in ℝ3 with α-stable DNA, for $5'
    >>> without_tex(r"Time $$O(n^{2/3})$$")
    'Time $O(n^{2/3})$'
    """
    if "\\" not in text and "$" not in text and "{" not in text:
        return text
    text = re.sub(_DOCUMENT, _formula_unless_printed, text)
    pieces, start = [], 0
    for found in re.finditer(_FORMULA, text):
        formula = _formula(found[1] or found[2] or found[3])
        pieces += [_prose(text[start : found.start()]), formula]
        start = found.end()
    return composed(" ".join("".join([*pieces, _prose(text[start:])]).split()))


def _formula_unless_printed(document: re.Match[str]) -> str:
    return document[1] + document[2] if document[1] or not document.start() else ""


def _prose(text: str) -> str:
    if "\\" in text:
        text = re.sub(_ACCENT, lambda match: match[4] + ACCENTS[match[2]], text)
        # Some programs write a line break so.
        text = re.sub(r"\\([&%#_$])|\\n(?= )", lambda match: match[1] or "", _unstyled(text))
        text = re.sub(_SYMBOL, _symbol, text)
    return re.sub(_PROTECTED, r"\1", text)


def _formula(tex: str) -> str:
    """Indexes and powers join their base, as those in HTML do."""
    plain = re.sub(r"\\mathbb ?\{? ?([A-Z])\}?", lambda match: html5[f"{match[1]}opf;"], tex)
    plain = re.sub(r"\\[,;! ]|\\(?:rm|sf|it|bf)\b ?", " ", _unstyled(plain))
    plain = re.sub(_SYMBOL, lambda match: _symbol(match).removesuffix(match[3]), plain)
    plain = re.sub(r"(?<![0-9])\^(?=[0-9+*-]|\{[0-9+*-]+\})|_(?=[\w∞]|\{[\w∞]+ ?\})", "", plain)
    if re.search(r"[\\^_]", plain):
        return f"${tex.strip()}$"
    return re.sub("[{}]", "", plain).strip()


def _unstyled(text: str) -> str:
    for _ in range(3):
        text = re.sub(_STYLED, lambda match: match[1] or match[2] or "", text)
    return text


def _symbol(command: re.Match[str]) -> str:
    symbol = _SYMBOLS.get(command[2])
    if symbol is None:
        return command[0]
    # A space only ends the name of a letter within a word, as in "Bj\o rn".
    within_word = len(command[2]) < 3 and command[0].rstrip()[-1] != "}" and symbol < "ɐ"
    return symbol if within_word and symbol.isalpha() else symbol + command[3]
