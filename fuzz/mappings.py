"""A spoilt mapping or corrections file works, or is refused with a message that names it."""

import re
from functools import cache, partial
from pathlib import Path
from random import Random

from biblift.api.map import as_rml
from biblift.errors import BibliftError
from biblift.files import MAPPINGS
from biblift.mapping.sources import Sources
from biblift.merging.correction_files import load_corrections
from fuzz.edits import edited, reshaped, swapped
from tests.reading.mutations import samples
from tests.support import ROOT

WORDS = [*(bytes([mark]) for mark in b"$()[]{}\"'\\,:#~*&!?@.|>-\t\n "), b"$(", b"fn:", b"~iri"]
WORDS += [b"[*]", b"[?@.a]", b"..", b"[-1]", b"\\u0000", b"'''", b"(" * 500, b"9" * 5000, b"\xff"]
WORDS += [
    b" if ",
    b" else ",
    b" and ",
    b" or ",
    b"not " * 500,
    b" in [",
    b" == ",
    b" < ",
    b"~xsd:a",
]
WORDS += [b" matches ", b" starts with ", b"use: ", b"for: ", b"with: ", b"when: ", b"extends: "]
EXTENSION = b"""extends: openalex
biblift:
  skip: [paratext]
fields:
  heading: $(short_title) else $(heading)
  rating:
    - when: $(fwci) >= 2 and $(type) not in ["erratum", "letter"]
      then: high
    - else: low
shared:
  rated:
    needs: [pub]
    takes: [rating]
    s: $(pub)
    po:
      schema:contentRating: $(rating)~en~lang if not $(rating) starts with "l"
mappings:
  ratings:
    use: rated
  authors:
    with:
      isGroup: $(fullName) matches 'Team$'
  work:
    po:
      lift:cites:
"""
SAMPLES = samples()


@cache
def originals() -> dict[str, list[bytes]]:
    files = [path for path in sorted(MAPPINGS.glob("*.yml")) if b"\nbiblift:" in path.read_bytes()]
    page = (ROOT / "docs" / "corrections.md").read_text(encoding="utf-8")
    shared = (MAPPINGS / "shared.yml").read_bytes()
    return {
        "shared": [b"extends: crossref\n" + shared],
        "yarrrml": [path.read_bytes() for path in files],
        "extension": [EXTENSION],
        "rml": [as_rml(MAPPINGS / "dblp-search.yml").encode()],
        "corrections": [re.search(r"(?s)```yaml[^\n]*\n(.*?)```", page)[1].encode()],
    }


def attempt(chance: Random, folder: Path) -> None:
    kind = chance.choice(["yarrrml"] * 4 + ["extension", "shared", "rml", "corrections"])
    data = chance.choice(originals()[kind])
    data = spoilt(chance, data)
    file = folder / "spoilt"
    file.write_bytes(data)
    try:
        if kind == "corrections":
            load_corrections([file], "urn:base:")
            return
        sources = Sources([file], base="https://example.org/", extras=True)
        for record in SAMPLES.values():
            record = record.get("attributes", record)
            sources.diagnose(record)
            if (source := sources.recognise(record)) and not source.bundled:
                source.lift(record)
        if chance.random() < 0.2:
            as_rml(file)
    except BibliftError as error:
        # A change to a bundled rule can be at fault in the line of another that uses it.
        if file.name not in str(error) and not str(error).startswith("mappings/"):
            raise AssertionError(f"the file is not named: {error}") from error


def spoilt(chance: Random, data: bytes) -> bytes:
    """YAML, or a text like it, with one small change."""
    return chance.choice([reshaped, reshaped, swapped, partial(edited, words=WORDS)])(chance, data)
