"""Identifiers, each brought to one spelling."""

import re
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import quote, unquote

from biblift.mapping.functions.characters import excerpt
from biblift.mapping.functions.text import label, plain_text, slug
from biblift.mapping.privacy import LEFT_OUT, has_email, publishable, without_secrets
from biblift.mapping.registry import function
from biblift.mapping.runtime import note
from biblift.rdf.terms import encode_path

_PLAIN_DOI = re.compile(r"10\.[0-9]{4,9}/[!#$'-<>-~]+").fullmatch
_CLEAN_REFERENCES = re.compile(
    r"""(?>10\.[0-9]{4,9}/[!#$'-<>-~]{1,900}+(?<![.,;)\]])(?:"(?=1)|\Z))++"""
).fullmatch
_DOI = r"(?<![0-9])10\.[0-9]{2,9}(?:\.[0-9]{1,9}){0,5}/\S.*"
# A library's proxy adds its own name to the host, as in doi-org.proxy.example.edu.
_DOI_PREFIX = (
    r"(?:(?:https?://)?(?:0-)?(?:dx[.-]|www[.-])?doi[.-]org(?:[.-][a-z0-9.-]{1,99})?(?::[0-9]+)?/"
    r"|(?:urn:|info:)?doi[:/ ] ?)+"
)
# These servers have one DOI for all versions of a preprint, but their addresses add the version.
_UNVERSIONED = ("10.1101/", "10.64898/", "10.48550/")
_VERSION = r"^(10\.[0-9]+/(?:[0-9.]+|arxiv\.[^v]+))v[0-9]+(?:[.+][a-z.+-]+)?$"
_DIGITS_AS_MARKS = str.maketrans("0123456789", "#" * 10)
_LONGEST_DOI = 1000
_ORCID = re.compile(r"[0-9]{4}-[0-9]{4}-[0-9]{4}-[0-9]{3}[0-9X]").fullmatch
_ISSN = re.compile(r"[0-9]{4}-[0-9]{3}[0-9X]").fullmatch
_ANY_ISSN = r"(?<![0-9-])[0-9]{4}\W?[0-9]{3}[0-9X](?![0-9-])"
_ANY_ISBN = r"(?<![0-9])(?:97[89][ \u2010-\u2015-]?)?(?:[0-9][ \u2010-\u2015-]?){9}[0-9X](?![0-9])"
_ROR = r"(?:(?:https?://)?(?:www\.)?ror\.org/)?(0[a-z0-9]{6}[0-9]{2})/?"
_ARXIV = (
    r"(?i)(?:(?:https?://)?(?:\w+\.)?arxiv\.org/(?:abs|pdf)/|arxiv: ?|abs/"
    r"|(?:https?://(?:dx\.)?doi\.org/)?10\.48550/arxiv\.)?"
    r"(?:([0-9]{4}\.[0-9]{4,5})|([a-z-]{2,12})(?:\.[a-z]{2})?(/[0-9]{7}))(?:v[0-9]+)?(?:\.pdf)?/?"
)
# Nearly every address that serves as an id.
_PLAIN_URL = re.compile(r"https?://[a-z0-9.-]+/[A-Za-z0-9/._-]*").fullmatch


@function
def doi(text: str) -> str | None:
    """A DOI in any spelling, bare and in lower case. Anything else is noted.

    >>> doi(" http://dx.doi.org/10.5555/ABC "), doi("doi:10.5555/a%b")
    ('10.5555/abc', '10.5555/a%b')
    >>> doi("https://doi.org/10.5555/1%3C2%3E")
    '10.5555/1<2>'
    >>> doi("https://doi-org.proxy.example.edu/10.1101/2021.01.01.999001v2")
    '10.1101/2021.01.01.999001'
    """
    bare = text.lower().removeprefix("https://doi.org/")
    if _PLAIN_DOI(bare) and len(bare) < _LONGEST_DOI:
        return _without_version(bare)
    bare = _bare(text)
    if len(bare) < _LONGEST_DOI and re.fullmatch(_DOI, bare):
        return _without_version(bare)
    note("dropped an ill-formed DOI", excerpt(text))
    return None


@function
def cited_dois(references: list[str]) -> list[str]:
    """The DOIs in references, without what was typed around them. A repair or a loss is noted.

    >>> cited_dois(["10.5555/a. Epub 2020", "10. 5555/a\u2010b", "n/a"])
    ['10.5555/a', '10.5555/a-b']
    """
    if not references:
        return references
    # One pass over all is faster than one for each. No clean DOI holds a quotation mark.
    joined = '"'.join(references).lower()
    if _CLEAN_REFERENCES(joined) and len(dois := joined.split('"')) == len(references):
        return list(map(_without_version, dois)) if "10.1101/2" in joined else dois
    return [_without_version(found) for text in references if (found := _cited_doi(text))]


@function
def by_doi(table: Mapping[str, str], doi: str) -> str | None:
    """What the named table has for a DOI's prefix, or for its form, with # for each digit.

    >>> by_doi({"10.5555": "A"}, "10.5555/x"), by_doi({"10.5555/x.##": "B"}, "10.5555/x.12")
    ('A', 'B')
    """
    prefix, _, suffix = doi.partition("/")
    return table.get(prefix) or table.get(f"{prefix}/{suffix.translate(_DIGITS_AS_MARKS)}")


def _without_version(doi: str) -> str:
    return re.sub(_VERSION, r"\1", doi) if doi.startswith(_UNVERSIONED) else doi


def _cited_doi(text: str) -> str | None:
    lower = text.lower()
    if _CLEAN_REFERENCES(lower) and '"' not in lower:
        return lower
    repaired = _repair(_bare(text)) if len(text) < _LONGEST_DOI else None
    if repaired is None:
        note("dropped a reference with an ill-formed DOI", excerpt(text))
    elif not lower.strip().endswith(repaired):
        note("repaired the DOI of a reference", excerpt(text))
    return repaired


def _bare(text: str) -> str:
    if "&" in text:
        text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    # Piecewise, since a DOI's angle brackets are no markup.
    text = "<".join(map(plain_text, text.split("<"))).lower()
    if "=" in text or "@" in text:
        # A DOI itself can look like an e-mail address.
        first, space, rest = text.partition(" ")
        text = f"{without_secrets(first)}{space}{publishable(rest)}".strip()
    text = re.sub("[\u2012-\u2015\u2212]", "-", text)
    prefix = re.match(_DOI_PREFIX, text)
    if prefix is None:
        return text
    text = text[prefix.end() :]
    return unquote(text).lower() if "org" in prefix[0] and _is_encoded(text) else text


def _is_encoded(path: str) -> bool:
    """Whether a URL's percent signs are escapes; many sources paste the DOI in as it is."""
    decoded = unquote(path)
    return (
        not re.search(r"[<>#?]|%(?![2-9a-f][0-9a-f])", path)
        and not ("/" in path and "%2f" in path)
        and not re.search(r"%(?:20|3[0-9]|[46][1-9a-f]|[57][0-9a])", path)
        and decoded.isprintable()
        and "\ufffd" not in decoded
    )


def _repair(text: str) -> str | None:
    text = re.sub(r"10\. ?([0-9]{4,9}) ?/ ?", r"10.\1/", text, count=1)
    found = re.search(_DOI, unquote(text) if "%3c" in text or "/" not in text else text)
    if found is None:
        return None
    first, *rest = found[0].split()
    # A line break inside the DOI, as against words or a year after it.
    if len(rest) == 1 and re.fullmatch(
        r"[.\-/_] (?!10\.)[0-9][\w.-]{4,}", f"{first[-1]} {rest[0]}"
    ):
        first += rest[0]
    first = first.rstrip('.,;"')
    for opening, closing in ("()", "[]"):
        if first.endswith(closing) and first.count(closing) > first.count(opening):
            first = first[:-1].rstrip(".,;")
    return first if first.isprintable() and re.fullmatch(_DOI, first) else None


@function
def iri(start: str, path: str) -> str:
    """The start of an IRI with a path after it, percent-encoded except for its slashes.

    >>> iri("https://doi.org/", "10.5555/a<1>#")
    'https://doi.org/10.5555/a%3C1%3E%23'
    """
    return start + encode_path(path)


@function
def last_segment(address: str) -> str:
    """What follows the last slash of an address; a slash at the very end does not count.

    >>> last_segment("https://a.example/people/A12/"), last_segment("A12")
    ('A12', 'A12')
    """
    return address.rstrip("/ ").rpartition("/")[2]


@function
def url(text: str) -> str | None:
    """A web address as a well-formed IRI, without secrets; nothing if it is not HTTP or FTP.

    >>> url(" https://a.example/a b[1].pdf"), url("javascript:alert(1)")
    ('https://a.example/a%20b%5B1%5D.pdf', None)
    """
    if _PLAIN_URL(text):
        return text
    link = without_secrets(text.strip()) if "=" in text or "@" in text else text.strip()
    match = re.fullmatch(r"(?is)((?:https?|ftp)://[a-z0-9._-]+(?::[0-9]+)?)([/?#].*)?", link)
    if match is None:
        return None
    is_private = has_email(link)
    if is_private or link != text.strip():
        note(LEFT_OUT)
    if is_private:
        return None
    parts = re.sub("%(?![0-9A-Fa-f]{2})", "%25", match[2] or "").split("#", 1)
    return match[1] + "#".join(quote(part, "!$%&'()*+,;=:@/?", errors="replace") for part in parts)


@function
def funder(name: str | None, registry_id: str | None = None) -> str | None:
    """The IRI of a funder: its ROR id; if it has a name, its Funder Registry DOI or one of ours.

    >>> funder("Example Trust", "https://ror.org/04ers2y35")
    'https://ror.org/04ers2y35'
    >>> funder("Example Trust", "10.13039/5555"), funder("Example Trust")
    ('https://doi.org/10.13039/5555', 'funder/example-trust')
    """
    if registry_id and (known := ror(registry_id)):
        return f"https://ror.org/{known}"
    words = slug(label(name or "") or "")
    if not words:
        return None
    match = re.search(r"10\.13039/[0-9]+", registry_id or "")
    return f"https://doi.org/{match[0]}" if match else iri("funder/", words[:200])


@function
def orcid(text: str) -> str | None:
    """An ORCID iD in any spelling, as 0000-0002-1825-0097. A wrong one is noted.

    >>> orcid("http://orcid.org/000000021694233x"), orcid("0000-0002-1825-0098")
    ('0000-0002-1694-233X', None)
    """
    bare = text[-19:]
    well_formed = _ORCID(bare)
    if not well_formed:
        digits = re.sub(r"[\s\u2010-\u2015-]", "", text).rstrip("/").upper()
        digits = re.split("[/:]", digits)[-1]
        bare = "-".join((digits[:4], digits[4:8], digits[8:12], digits[12:]))
        well_formed = _ORCID(bare)
    # ISO 7064 MOD 11-2 weighs the digits by powers of 2, and 13 is 2 modulo 11.
    if well_formed and int(bare.replace("-", "").replace("X", "a"), 13) % 11 == 1:
        return bare
    note("dropped an ORCID iD that is ill-formed or has a wrong check digit", excerpt(text))
    return None


@function
@lru_cache(4096)
def issn(text: str) -> str | None:
    """An ISSN as 1234-567X.

    >>> issn("ISSN 2434561x"), issn("0000-0000")
    ('2434-561X', None)
    """
    if not _ISSN(text):
        match = re.search(r"(?<![0-9])([0-9]{4})\W?([0-9]{3}[0-9X])(?![0-9])", text.upper())
        if match is None:
            return None
        text = f"{match[1]}-{match[2]}"
    return None if text == "0000-0000" else text


@function
def issns(text: str) -> list[str]:
    """All the ISSNs in a text.

    >>> issns("2434-561X (Print) 12345679 (Online)")
    ['2434-561X', '1234-5679']
    """
    found = [text] if len(text) == 9 else re.findall(_ANY_ISSN, text.upper())
    return [each for each in map(issn, found) if each]


@function
def isbns(text: str) -> list[str]:
    """All the ISBNs in a text.

    >>> isbns("0-306-40615-2 (pbk.); 978-3-16-148410-0 9780306406157")
    ['9780306406157', '9783161484100', '9780306406157']
    """
    found = [text] if len(text) == 13 else re.findall(_ANY_ISBN, text.upper())
    return [each for each in map(isbn, found) if each]


@function
def isbn(text: str) -> str | None:
    """An ISBN as 13 digits.

    >>> isbn("0-306-40615-2"), isbn("http://id.example/isbn/978-0-306-40615-7")
    ('9780306406157', '9780306406157')
    """
    if len(text) == 13 and text.isascii() and text.isdigit():
        return text
    digits = re.sub(r"[ \u2010-\u2015-]", "", text.upper())
    match = re.search(r"(?<![0-9])(?:(97[89][0-9]{10})|([0-9]{9})[0-9X])(?![0-9])", digits)
    if match is None or match[1]:
        return match[1] if match else None
    stem = f"978{match[2]}"
    return f"{stem}{-(sum(map(int, stem[::2])) + 3 * sum(map(int, stem[1::2]))) % 10}"


@function
@lru_cache(4096)
def ror(text: str) -> str | None:
    """A ROR id without its address.

    >>> ror("https://ror.org/04ers2y35"), ror("grid.5170.3")
    ('04ers2y35', None)
    """
    match = re.fullmatch(_ROR, text.strip().lower())
    return match[1] if match else None


@function
def arxiv(text: str) -> str | None:
    """The arXiv id, without its version, in an id, an arXiv address or an arXiv DOI.

    >>> arxiv("arXiv:2301.00001v2"), arxiv("https://arxiv.org/abs/math.GT/0309136")
    ('2301.00001', 'math/0309136')
    >>> arxiv("10.48550/ARXIV.2301.00001"), arxiv("10.5555/2301.00001")
    ('2301.00001', None)
    """
    if text.startswith("10.") and not text.startswith("10.48550/"):
        return None
    match = re.fullmatch(_ARXIV, text.strip())
    if match is None or not match[0].isascii():
        return None
    return match[1] or match[2].lower() + match[3]
