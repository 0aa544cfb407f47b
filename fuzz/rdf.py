"""RDF is read up to the limits on nesting and refused past them, however it is spelt and cut.

The depths lie around the limits, far below those that would end the process.
"""

import json
import re
from pathlib import Path
from random import Random
from unittest.mock import patch

from pyoxigraph import Triple

from biblift.errors import DataError
from biblift.reading import limits
from biblift.reading.rdf import quads
from fuzz.edits import edited

WORDS = [b"{", b"}", b"[", b"]", b",", b":", b'"', b"'", b'"""', b"\\", b"#", b"\n", b"\r", b"\xff"]
WORDS += [b"<<(", b")>>", b"<!--", b"</", b'"@context":', b"\\ud800", b"NaN", b"9" * 5000]
GAPS = ["", " ", "\n", "\r", "\t", " " * 3000]
COMMENTS = ["# a\n", "# <<(\r", '# """\n', "#'\n"]
TERMS = ["1", '")>> #"', '"<<("', "<urn:a#b>"]


def attempt(chance: Random, folder: Path) -> None:
    depth = chance.choice([1, limits.RDF_NESTING - 5, limits.RDF_NESTING + 5, 400])
    data = chance.choice([_context, _context, _triple_terms])(chance, depth).encode()
    is_sound = chance.random() < 0.5
    file = folder / "spoilt"
    file.write_bytes(data if is_sound else edited(chance, data, WORDS))
    try:
        with patch.object(limits, "CHUNK_BYTES", chance.choice([61, 509, limits.CHUNK_BYTES])):
            found = [quad.object for quad in quads(file)]
    except DataError as error:
        if not str(error).startswith(str(file)):
            raise AssertionError(f"the file is not named: {error}") from error
        if is_sound and (depth <= limits.RDF_NESTING or "the limit" not in str(error)):
            raise AssertionError(f"a sound file is refused: {error}") from error
    else:
        assert not is_sound or (found and depth <= limits.RDF_NESTING), f"{depth} levels were read"
        assert max(map(_depth, found), default=0) <= limits.RDF_NESTING


def _context(chance: Random, depth: int) -> str:
    """A chain of terms, cut into pieces of which each is the context of the last one's end."""
    define = chance.choice([str, "{}:x/".format, lambda term: {"@id": term}])
    pieces = min(depth, chance.choice([1, 1, 2, 5]))
    context = {}
    for _ in range(pieces):
        length = depth // pieces
        end = {"@id": "urn:p/", "@prefix": True, "@context": context}
        context = {f"t{n}": define(f"t{n + 1}") for n in range(length - 1)}
        context[f"t{length - 1}"] = end
    document = {"@id": "urn:s", "@context": chance.choice([context, [None, context]]), "urn:p": 1}
    text = json.dumps(document, indent=chance.choice([None, 1]))
    return re.sub('"@context":', lambda _: _respelt(chance, "@context"), text)


def _respelt(chance: Random, key: str) -> str:
    forms = ([letter] * 6 + [rf"\u{ord(letter):04x}", rf"\u{ord(letter):04X}"] for letter in key)
    return f'"{"".join(map(chance.choice, forms))}"{chance.choice(GAPS)}:{chance.choice(GAPS)}'


def _triple_terms(chance: Random, depth: int) -> str:
    def gap() -> str:
        return chance.choice(GAPS[:-1] + COMMENTS)

    starts = "".join(f"<<({gap()}:s :p " for _ in range(depth))
    ends = "".join(f"{gap()})>>" for _ in range(depth))
    before, innermost = chance.choice([*TERMS, "'''\n#'''"]), chance.choice(TERMS)
    return f"@prefix : <urn:a> .\n:s :p {before}, {starts}{innermost}{ends} .\n"


def _depth(term: object) -> int:
    return 1 + _depth(term.object) if isinstance(term, Triple) else 0
