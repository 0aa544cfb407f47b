"""A spoilt file beside the records works, or is refused with a message that names it."""

import json
import re
import tempfile
from functools import cache
from pathlib import Path
from random import Random

import biblift
from biblift.cli.config import read_config
from biblift.files import MAPPINGS
from fuzz.mappings import _edited, _reshaped, _swapped
from tests.support import EXAMPLES, ROOT

_ROR = {
    "id": "https://ror.org/0530pts50",
    "status": "active",
    "names": [{"value": "Example University", "types": ["ror_display", "label"], "lang": "en"}],
    "locations": [{"geonames_details": {"country_code": "DE", "name": "Bremen"}}],
    "relationships": [{"type": "parent", "id": "https://ror.org/04ers2y35", "label": "Other"}],
}


def _blocks(page: str, language: str) -> list[bytes]:
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return [each.encode() for each in re.findall(rf"(?s)```{language}[^\n]*\n(.*?)```", text)]


@cache
def originals() -> dict[str, list[bytes]]:
    """By the option that takes them."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "identities")
        biblift.export(EXAMPLES, Path(folder, "g.nt"), options=biblift.Options(identities=file))
        identities = file.read_bytes()
    policies = [MAPPINGS / "match.yml", MAPPINGS / "conventions.yml"]
    return {
        "config": _blocks("export.md", "toml"),
        "corrections": _blocks("corrections.md", "yaml"),
        "mappings": [path.read_bytes() for path in policies],
        "identities": [identities],
        "ror_data": [json.dumps([_ROR], indent=1).encode()],
    }


def attempt(chance: Random, folder: Path) -> None:
    option = chance.choice(sorted(originals()))
    file = folder / "spoilt"
    spoil = chance.choice([_reshaped, _swapped, _edited])
    file.write_bytes(spoil(chance, chance.choice(originals()[option])))
    try:
        if option == "config":
            read_config(file)
        else:
            options = biblift.Options(match="all", **{option: file})
            biblift.export(EXAMPLES, folder / "graph.nt", options=options)
    except biblift.BibliftError as error:
        if file.name not in str(error):
            raise AssertionError(f"the file is not named: {error}") from error
