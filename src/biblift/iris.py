"""The names of things under the base."""

import re
from collections.abc import Collection
from hashlib import sha256
from urllib.parse import quote, unquote, urlsplit

from pyoxigraph import NamedNode

from biblift.errors import UsageError
from biblift.model.people import Creator
from biblift.model.rows import WorkKey
from biblift.model.venues import VenueKey
from biblift.model.works import Work
from biblift.rdf.terms import encode_path, literal
from biblift.spelling import fold

VOLUME_FOLDERS = ("rec/conf/", "rec/books/")
"""Under the base, where the volumes are that are made up from their parts."""

_WORDS = re.compile(r"[^\W_]+")
_ASCII_WORDS = bytes(
    ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else 32 for code in range(256)
)
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9 .'-]*")
_PLAIN_DOIS = re.compile(r"(?>10\.[A-Za-z0-9._()/;:-]++ ?)++")
_PLAIN_URLS = re.compile(r"(?>https?://[a-z0-9.-]++/[A-Za-z0-9._/-]*+(?: |$))++")
_LONGEST_SLUG = 100


def checked_base(base: str) -> str:
    """The base as IRIs are minted under it: absolute, and ending in a slash."""
    try:
        NamedNode(base)
        host = urlsplit(base).hostname or ""
    except ValueError as error:
        raise UsageError(f'--base "{base}" is not an absolute IRI: {error}') from error
    if "#" in base or "?" in base:
        raise UsageError(f'--base "{base}" may hold neither "#" nor "?"; end it with "/"')
    if f".{host}".endswith(".dblp.org"):
        raise UsageError("--base may not lie under dblp.org; use --link-dblp to take dblp's IRIs")
    return base if base.endswith(("/", ":")) else f"{base}/"


def work_path(work: Work) -> str:
    return f"doi/{encode_path(work.key)}" if "lift:doi" in work.facts else encode_path(work.key)


def work_stem(base: str, work: Work) -> str:
    """A work's term under the base without the closing bracket, so that a fragment can follow."""
    return f"<{base}rec/{work_path(work)}"


def key_term(base: str, key: WorkKey) -> str:
    """The term that the work of a key has alone. No source's name starts as a DOI does."""
    return f"<{base}rec/{'doi/' if key.startswith('10.') else ''}{encode_path(key)}>"


def work_term(base: str, work: Work) -> str:
    return work.dblp.term if work.dblp and not work.dblp.keep_iris else f"{work_stem(base, work)}>"


def doi_term(doi: str) -> str:
    """A DOI's IRI as dblp writes it.

    >>> doi_term("10.5555/a<b>")
    '<https://doi.org/10.5555/A%3CB%3E>'
    """
    return f"<https://doi.org/{encode_path(doi).upper()}>"


def web_term(iri: str) -> str:
    """An IRI's term. Text that is no IRI stays a literal, for the shapes to report."""
    try:
        return str(NamedNode(iri))
    except ValueError:
        return literal(iri)


def cited_terms(references: Collection[str]) -> list[str]:
    """How works are cited, by DOI or alias, as long as the graph is not known to describe them.

    >>> cited_terms(["10.5555/a", "10.5555/b"])
    ['<https://doi.org/10.5555/A>', '<https://doi.org/10.5555/B>']
    >>> cited_terms(["10.5555/a 10.5555/b", "urn:b"])
    ['<https://doi.org/10.5555/A%2010.5555/B>', '<urn:b>']
    """
    # Most lists need no encoding, and one look at the whole list is several times faster.
    text = " ".join(references)
    if text.count(" ") == len(references) - 1:
        if _PLAIN_DOIS.fullmatch(text):
            return f"<https://doi.org/{text.upper().replace(' ', '> <https://doi.org/')}>".split()
        if _PLAIN_URLS.fullmatch(text):
            return f"<{text.replace(' ', '> <')}>".split()
    return [doi_term(each) if each.startswith("10.") else web_term(each) for each in references]


def creator_term(base: str, creator: Creator) -> str:
    """The creator as far as this one signature tells."""
    if creator.dblp:
        return creator.dblp
    if creator.orcid:
        return orcid_term(base, creator.orcid)
    return author_term(base, creator.ids[0]) if creator.ids else name_term(base, creator.name)


def orcid_term(base: str, orcid: str) -> str:
    return f"<{base}pid/orcid/{encode_path(orcid)}>"


def author_term(base: str, author_id: str) -> str:
    return f"<{base}pid/{encode_path(author_id)}>"


def name_term(base: str, name: str) -> str:
    """Different names give different terms.

    >>> name_term("urn:", "José O'Neil"), name_term("urn:", "a_b/c")
    ("<urn:pid/name/Jos%C3%A9_O'Neil>", '<urn:pid/name/a%5Fb%2Fc>')
    """
    if _PLAIN_NAME.fullmatch(name) is None:
        name = quote(name, safe=" '", errors="replace").replace("_", "%5F")
    return f"<{base}pid/name/{name.replace(' ', '_')}>"


def creator_named(base: str, iri: str) -> Creator:
    """Whom a user means by an IRI: the inverse of `creator_term`.

    >>> creator_named("urn:", "urn:pid/name/Jos%C3%A9_Li").name
    'José Li'
    """
    if not iri.startswith(f"{base}pid/"):
        return Creator("", dblp=f"<{iri}>")
    scheme, _, value = iri.removeprefix(f"{base}pid/").partition("/")
    if scheme == "name":
        return Creator(unquote(value.replace("_", " ")))
    if scheme == "orcid":
        return Creator("", orcid=value)
    return Creator("", ids=(f"{scheme}/{unquote(value)}",))


def stream_term(base: str, key: VenueKey) -> str:
    return f"<{base}streams/{key}>"


def volume_term(base: str, key: VenueKey) -> str:
    return f"<{base}rec/{key}>"


def is_made_up(base: str, term: str) -> bool:
    """Whether a term is that of a volume which neither a record nor dblp describes."""
    return term.startswith(f"<{base}") and term.startswith(VOLUME_FOLDERS, len(base) + 1)


def toc_term(base: str, path: str) -> str:
    """The table of contents of a volume's key, a work's path, or a journal's key and volume."""
    return f"<{base}db/{path}>"


def slug(text: str) -> str:
    """A path segment that is the same whatever the text's case, accents and punctuation.

    >>> slug("Universität Bremen, Germany")
    'universitat-bremen-germany'
    """
    if not text.isascii():
        text = fold(text)
    if text.isascii():
        words = b"-".join(text.encode().translate(_ASCII_WORDS, b"'").split()).decode()
    else:
        words = "-".join(_WORDS.findall(text))
    if not words or len(words) > _LONGEST_SLUG:
        digest = sha256((words or text).encode(errors="replace")).hexdigest()[:10]
        words = f"{words[:_LONGEST_SLUG]}-{digest}"
    return words if words.isascii() else encode_path(words)
