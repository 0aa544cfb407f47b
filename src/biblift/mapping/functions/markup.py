"""Removal of the HTML, JATS and MathML that publishers leave in text.

Any other tag counts only with its closing tag, since `<thing>` may be what a title is about. The
patterns are compiled on first use, as most runs on a few records need none.
"""

import re
from html import unescape
from html.entities import html5

_ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
_TAG = (
    r"<(/?)(?:([a-zA-Z][a-zA-Z0-9]*+):)?([a-zA-Z][a-zA-Z0-9-]*+)"
    r"""(?>\s++[\w:.-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))*+\s*+(/?)>"""
)
_SCRIPTS = {"sub", "sup", "inf", "subscript", "superscript"}
_FACES = {"i", "b", "em", "emph", "emphasis", "italic", "bold", "strong", "scp", "sc", "tt"}
_FORMULAS = {"math", "inline-formula", "disp-formula", "formula", "tex", "tex-math"}
_HIDDEN = {"annotation", "annotation-xml", "xref"}
_BLOCKS = {"p", "br", "div", "sec", "title", "li", "ul", "ol", "list", "list-item", "blockquote"}
_BLOCKS |= {"h1", "h2", "h3", "h4", "h5", "h6", "break", "abstract", "para", "simplepara"}
_KNOWN = _SCRIPTS | _FACES | _FORMULAS | _HIDDEN | _BLOCKS
_KNOWN |= {"a", "u", "span", "font", "small", "big", "code", "cite", "ovl", "underline", "roman"}
_KNOWN |= {"monospace", "sans-serif", "named-content", "styled-content", "ext-link", "uri"}
_KNOWN |= {"alternatives", "inline-graphic", "mi", "mn", "mo", "mrow", "ms", "mspace", "mstyle"}
_KNOWN |= {"msub", "msup", "msubsup", "mtext", "mfrac", "msqrt", "mover", "munder", "semantics"}
# These are markup even when their other half is missing; a lone <b> or <title> may be meant.
_SURE = {"i", "sub", "sup", "inf", "scp", "italic", "br", "bold", "em", "strong", "para"}
_SURE |= {"sc", "inline-formula", "tex-math", "subscript", "superscript"}
# No publisher marks text up with these, so they are what the text is about.
_CODE = {"script", "style", "iframe", "object", "svg", "html", "head", "body", "form", "textarea"}
_ASIDE = r"(?s)<!--.{0,500}?-->|<\?[A-Za-z][^<>]{0,500}\?>"
_NAMESPACES = {"mml", "jats", "xhtml"}


def without_markup(text: str) -> str:
    """The text with entities resolved, also if escaped more than once, and tags removed.

    >>> without_markup("H&lt;sub&gt;2&lt;/sub&gt;O in<i>Homo</i>, a <thing> &amp;amp; R&D")
    'H2O in Homo, a <thing> & R&D'
    """
    for _ in range(3):
        if "&" not in text or ";" not in text:
            break
        text = re.sub(_ENTITY, _character, text)
    if "<" not in text:
        return text
    if "<![CDATA[" in text:
        text = text.replace("<![CDATA[", "").replace("]]>", "")
    if "<!--" in text or "<?" in text:
        text = re.sub(_ASIDE, "", text)
    return _without_tags(text)


def _character(entity: re.Match[str]) -> str:
    name = entity[0][1:]
    if name[0] != "#":
        return html5.get(name, entity[0])
    # unescape() drops a control character without a word; later cleaning notes it.
    code = int(name[2:-1], 16) if name[1] in "xX" else int(name[1:-1])
    return chr(code) if code < 0x20 else unescape(entity[0])


def _without_tags(text: str) -> str:
    found = list(re.finditer(_TAG, text))
    closed = {tag[3].lower() for tag in found if tag[1] or tag[4]}
    paired = {tag[3].lower() for tag in found if tag[1]}
    paired &= {tag[3].lower() for tag in found if not tag[1]} - _CODE
    tags = [tag for tag in found if tag[3].lower() in paired or _is_markup(tag, closed)]
    if not tags:
        return text
    ends = [tag.start() for tag in tags[1:]] + [len(text)]
    pieces = [text[: tags[0].start()]]
    in_math = hidden = apart = False
    # The text since the tag before, if it is the last piece; it is looked at only once.
    before = pieces[0]
    for tag, end in zip(tags, ends, strict=True):
        name, opens, after = tag[3].lower(), not (tag[1] or tag[4]), text[tag.end() : end]
        if name in _HIDDEN:
            hidden = opens and name in closed
        elif name == "subtitle" and opens and (main := "".join(pieces).rstrip()):
            pieces = [main, " " if main[-1] in ":.?!" else ": "]
        elif name in _BLOCKS:
            pieces.append(" ")
        elif name in _FORMULAS:
            apart = True
            if name == "math" and (in_math := opens) and before:
                pieces[-1] = _without_final_tex(before)
        elif name in _FACES:
            # Deposits often lose the spaces around a word in italics, but "<i>k</i>th" has none.
            apart = apart or len(after if opens else before) > 3
        elif name in _SCRIPTS and opens and _is_layout(before[len(before.rstrip()) :]):
            pieces[-1] = before.rstrip()
        before = ""
        if in_math or _is_layout_before_punctuation(after):
            after = after.strip() if in_math else after.lstrip()
        if after and not hidden:
            last = pieces[-1][-1:]
            if apart and (last.isalnum() or last in ",:.$") and _starts_word(after):
                pieces.append(" ")
            pieces.append(before := after)
            apart = False
    return "".join(pieces)


def _is_markup(tag: re.Match[str], closed: set[str]) -> bool:
    name = tag[3].lower()
    if tag[2]:
        return tag[2] in _NAMESPACES or name in closed
    opens_text = name == "p" and tag.start() == 0
    return name in _SURE or (name in _KNOWN and (name in closed or opens_text or '="' in tag[0]))


def _is_layout(space: str) -> bool:
    """Whether white space comes from indenting the XML."""
    return "\n" in space


def _is_layout_before_punctuation(text: str) -> bool:
    rest = text.lstrip()
    return _is_layout(text[: len(text) - len(rest)]) and rest.startswith(tuple(".,:;)-\u2010"))


def _starts_word(text: str) -> bool:
    # Scripts from CJK on have no spaces between words.
    return (text[0].isalnum() and text[0] < "\u2e80") or text[0] == "$"


def _without_final_tex(text: str) -> str:
    """Some give a formula twice, in TeX and then in MathML."""
    parts = text.rstrip().rsplit("$$", 2)
    return parts[0] if len(parts) == 3 and not parts[2] else text
