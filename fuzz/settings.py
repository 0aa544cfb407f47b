"""A spoilt file beside the records works, or is refused with a message that names it."""

import gzip
import io
import json
import re
import tempfile
import zipfile
from functools import cache
from pathlib import Path
from random import Random

import biblift
from biblift.fetching.doi_list import read_dois
from biblift.files import MAPPINGS, SHAPES
from biblift.project.settings import read_settings
from fuzz.edits import edited
from fuzz.mappings import spoilt
from tests.support import EXAMPLES, ROOT

_ROR = {
    "id": "https://ror.org/0530pts50",
    "status": "active",
    "names": [{"value": "Example University", "types": ["ror_display", "label"], "lang": "en"}],
    "locations": [{"geonames_details": {"country_code": "DE", "name": "Bremen"}}],
    "relationships": [{"type": "parent", "id": "https://ror.org/04ers2y35", "label": "Other"}],
}
_DOIS = (
    b'Title;DOI\n"Moss; a survey";https://doi.org/10.5555/a\nFern;doi:10.5555/(b)<1>3.0.co;2-x\n'
)


def _blocks(page: str, language: str) -> list[bytes]:
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return [each.encode() for each in re.findall(rf"(?s)```{language}[^\n]*\n(.*?)```", text)]


@cache
def originals() -> dict[str, list[bytes]]:
    """By the option or the command that takes them."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "identities")
        biblift.export(EXAMPLES, Path(folder, "g.nt"), options=biblift.Options(identities=file))
        identities = file.read_bytes()
    policies = [MAPPINGS / "match.yml", MAPPINGS / "conventions.yml", MAPPINGS / "merge.yml"]
    return {
        "config": _blocks("project.md", "toml"),
        "corrections": _blocks("corrections.md", "yaml"),
        "mappings": [path.read_bytes() for path in policies] + _blocks("venues.md", "yaml"),
        "shapes": [path.read_bytes() for path in sorted(SHAPES.glob("*.ttl"))],
        "dois": [_DOIS],
        "identities": [identities],
        "ror_data": [json.dumps([_ROR], indent=1).encode()],
    }


def _zipped(data: bytes) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("ror.json"), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def attempt(chance: Random, folder: Path) -> None:
    option = chance.choice(sorted(originals()))
    file, data = folder / "spoilt", chance.choice(originals()[option])
    if option in ("identities", "ror_data") and chance.random() < 0.3:
        is_zip = option == "ror_data"
        file = file.with_suffix(".zip" if is_zip else ".gz")
        packed = _zipped(data) if is_zip else gzip.compress(data, mtime=0)
        file.write_bytes(edited(chance, packed, [b"\0", b"\xff"]))
    else:
        file.write_bytes(spoilt(chance, data))
    try:
        if option == "config":
            read_settings(file)
        elif option == "dois":
            read_dois(file)
        else:
            options = biblift.Options(match="all", **{option: file})
            biblift.export(EXAMPLES, folder / "graph.nt", options=options)
    except biblift.BibliftError as error:
        check_blame(error, file)


def check_blame(error: biblift.BibliftError, file: Path) -> None:
    """A file that is still well-formed may instead make the records break a shape."""
    if file.name not in str(error) and "every record was rejected" not in str(error):
        raise AssertionError(f"the file is not named: {error}") from error
