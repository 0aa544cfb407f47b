"""Identifiers where people keep them: in links, and on the lines of a note."""

import re
from urllib.parse import unquote

from biblift.mapping.functions.identifiers import arxiv, doi
from biblift.mapping.registry import function

_LONGEST_LINE = 1000
# A proxy's login page has the address that it leads to in its query.
_LOGIN = r"(?i)^https?://[^?]*\?(?:[^?]*&)?q?url=(?=http)"
_MANUBOT = "standard_id: "
_DOI_LINK = r"(?i)(?:doi ?: ?(?:https?://[^/]+/)?|(?:https?://)?[\w.-]*doi[.-]org[\w.:-]*/)(10\.[0-9.]+(?:/|%2f)\S+)"
# A link to a whole book is left alone, as it would make one work of all its chapters.
_PUBLISHERS_LINK = (
    r"(?i)https?://[^?#]*?/(?:doi(?:/(?:abs|full|fullhtml|e?pdf|pdfdirect))?/|article\?id="
    r"|(?:articles?|chapter|content|content/pdf|protocol|referenceworkentry)/)"
    r"(10\.[0-9]{4,9}(?:/|%2f)[^\s?#&]+)"
)
_VIEW = r"(?i)(?:/(?:full|abstract|meta|e?pdf|html|fulltext\.html)|\.pdf|\.full|\.abstract)*/?$"
_SCHEMES = {
    "pmid:": (
        r"(?i)(?:(?:pmid|pubmed(?: id)?) ?: ?|pmid )?(?:https?://(?:pubmed[.-]ncbi[^/]+/"
        r"|[\w.-]*ncbi[^/]+/pubmed/|europepmc[^/]+/(?:abstract|article)/med/)|(?<=[: ]))"
        r"0*([1-9][0-9]{0,11})(?:[/?#].*|\.)?$"
    ),
    "pmcid:PMC": (
        r"(?i)(?:pmc(?:id)? ?: ?)?(?:https?://[\w.-]*(?:ncbi|europepmc)[^/]+/(?:pmc/)?"
        r"articles?/(?:pmc/)?|(?<=[: ]))(?:pmc)?0*([1-9][0-9]{0,11})(?:[/?#.].*)?$"
    ),
    "dblp-record:": (
        r"(?i:dblp:|https?://dblp[.-][\w.-]+/rec/(?:bib(?:tex)?[0-9]?/|html/)?)"
        r"([a-z]+/[\w/-]+)(?:\.[a-z]+)?(?:\?.*)?$"
    ),
}
_ARXIV_MENTION = (
    r"(?i)(?:(?:arxiv )?(?:preprint|e-prints?),? )?(?:arxiv(?: ?id)?|_?eprint)(?: preprint)?[: ] ?"
    r"(?:abs/)?([\w./-]+[0-9])|https?://[\w.-]*arxiv[.-]org[^/]*/(?:abs|pdf|html)/([^?#\s]+)"
)


@function
def doi_in(text: str) -> str | None:
    r"""The DOI in a link to a work, or on a line of a note that starts with "DOI:".

    >>> doi_in("OCLC: 123\nDOI: 10.5555/A"), doi_in("A reply to 10.5555/a")
    ('10.5555/a', None)
    >>> doi_in("https://proxy.example.edu/login?url=https://press.example/doi/pdf/10.5555/a?x=1")
    '10.5555/a'
    """
    for line in _lines(text) if "10." in text else ():
        if found := re.match(_DOI_LINK, line):
            is_link = "org" in line[: found.start(1)]
            return doi(f"https://doi.org/{found[1]}" if is_link else found[1].rstrip(".,;"))
        if found := re.match(_PUBLISHERS_LINK, line):
            path = re.sub(_VIEW, "", unquote(found[1]))
            # Oxford University Press adds a number of its own.
            return doi(re.sub(r"^(10\.1093/.+/.+)/[0-9]{6,}(?:/.*)?$", r"\1", path))
    return None


@function
def arxiv_in(text: str) -> str | None:
    """The arXiv id in a link, or at the start of a line such as "arXiv preprint arXiv:2301.00001".

    >>> arxiv_in("arXiv:2301.00001v2 [cs]"), arxiv_in("Extends arXiv:2301.00001")
    ('2301.00001', None)
    """
    lower = text.lower()
    for line in _lines(text) if "arxiv" in lower or "eprint" in lower else ():
        mention = re.match(_ARXIV_MENTION, line)
        if mention and (found := arxiv(mention[1] or mention[2])):
            return found
    return None


@function
def identifiers_in(text: str) -> list[str]:
    r"""The PMIDs, PMCIDs and dblp keys in a link or on the lines of a note, for lift:identifier.

    >>> identifiers_in("PMID: 123\nPMCID: PMC45\nComment on PMID: 6")
    ['pmid:123', 'pmcid:PMC45']
    >>> identifiers_in("https://dblp.org/rec/conf/moss/Tarnow21.html")
    ['dblp-record:conf/moss/Tarnow21']
    """
    return [
        scheme + found[1]
        for line in _lines(text)
        for scheme, pattern in _SCHEMES.items()
        if (found := re.match(pattern, line))
    ]


def _lines(text: str) -> list[str]:
    """Each line without what a reference manager or a proxy's login page puts around it."""
    lines = []
    for line in text.splitlines():
        if len(line) < _LONGEST_LINE:
            bare = line.strip("{:} \t").removeprefix(_MANUBOT).removeprefix("url:")
            if "url=" in bare and (login := re.match(_LOGIN, bare)):
                bare = bare[login.end() :]
                bare = bare if "://" in bare else unquote(bare)
            lines.append(bare)
    return lines
