"""Reference lists in formats that are not JSON, and how to get them in."""

import re

_FORMATS = {
    re.compile(r"(?m)^[ \t]*+@[A-Za-z]++ ?[{(][^\s,{}]*+,\s*+[\w-]++\s*+="): (
        'BibTeX (convert it with "pandoc FILE -f biblatex -t csljson", or export it from Zotero'
        " as CSL JSON)"
    ),
    re.compile(r"(?m)^TY {1,2}- +[A-Z]+ *\r?$"): (
        'RIS (convert it with "pandoc FILE -f ris -t csljson", or export it from Zotero'
        " as CSL JSON)"
    ),
}


def reference_list(text: str) -> str | None:
    r"""The name of a text's format, with the way in between brackets.

    >>> reference_list("% mine\n@article{a,\n  title = {Moss}}")[:6]
    'BibTeX'
    >>> reference_list("TY  - JOUR\r\nER  -")[:3], reference_list("Write to me@example.org")
    ('RIS', None)
    """
    return next((what for form, what in _FORMATS.items() if form.search(text)), None)
