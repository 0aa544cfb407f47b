"""The terms of inferred people, and which of several terms a person keeps."""

from hashlib import blake2b

from biblift.iris import slug
from biblift.model.rows import WorkKey

_FOLDERS = {"orcid": 1, "match": 3, "name": 4}
_AUTHOR_ID = 2


def inferred_term(base: str, work: WorkKey, ordinal: int, name: str) -> str:
    """Named after one signature.

    >>> inferred_term("urn:", "10.5555/a", 1, "Åda Alpha")
    '<urn:pid/match/ada-alpha-8e1930c38d>'
    """
    digest = blake2b(f"{work} {ordinal}".encode(), digest_size=5).hexdigest()
    return f"<{base}pid/match/{slug(name)}-{digest}>"


def renamed(term: str, generation: int) -> str:
    """Another term of that name, where one that has been somebody else's cannot be given again."""
    digest = blake2b(f"{term} {generation}".encode(), digest_size=5).hexdigest()
    return f"{term.rpartition('-')[0]}-{digest}>"


def is_inferred(base: str, term: str) -> bool:
    return term.startswith(f"{base}pid/match/", 1)


def preference(base: str, term: str) -> tuple[int, str]:
    """dblp's term comes first, then an ORCID's, an author id's, an inferred one and a name's."""
    if not term.startswith(f"{base}pid/", 1):
        return 0, term
    return _FOLDERS.get(term[len(base) + 5 :].partition("/")[0], _AUTHOR_ID), term
