"""ROR's own dump: one JSON list of organisations in version 2 of its schema, plain or zipped."""

import codecs
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from msgspec import DecodeError, Meta, Struct, json

from biblift.errors import UsageError
from biblift.model.institutions import Institution
from biblift.resolving.institutions.stated import InstitutionClaim

_Id = Annotated[str, Meta(pattern=r"^https://ror\.org/0[a-z0-9]{8}\Z")]
_Text = Annotated[str, Meta(min_length=1)]
_HEAD_BYTES = 64 << 10


class _Name(Struct, gc=False):
    value: _Text
    types: list[str]


class _Place(Struct, gc=False):
    name: str
    country_code: str | None = None
    country_subdivision_name: str | None = None


class _Location(Struct, gc=False):
    geonames_details: _Place


class _Relationship(Struct, gc=False):
    type: str
    id: _Id


class _Organisation(Struct, gc=False):
    id: _Id
    names: list[_Name]
    locations: list[_Location]
    status: str
    relationships: list[_Relationship] = []


def check_ror_data(path: Path) -> None:
    """Refuse what is plainly no such dump, from its first bytes."""
    head = _content(path, _HEAD_BYTES)
    if not head.lstrip().startswith(b"[") or b"ror.org" not in head:
        raise _refusal(path, "it is no JSON list of ROR's organisations")
    if b'"names"' not in head:
        raise _refusal(path, "its organisations have no list of names, as in releases before 1.45")


def ror_claims(path: Path) -> Iterator[InstitutionClaim]:
    check_ror_data(path)
    try:
        organisations = json.decode(_content(path), type=list[_Organisation])
    except (DecodeError, UnicodeDecodeError) as error:
        raise _refusal(path, str(error)) from error
    for each in organisations:
        # A withdrawn record was made by mistake, often as a second one of the same name.
        if each.status == "withdrawn":
            continue
        names = sorted(each.names, key=lambda name: "ror_display" not in name.types)
        place = each.locations[0].geonames_details if each.locations else _Place("")
        above = [f"<{link.id}>" for link in each.relationships if link.type == "parent"]
        institution = Institution(
            f"<{each.id}>",
            tuple(dict.fromkeys(name.value for name in names if name.types != ["acronym"])),
            place.country_code,
            place.country_subdivision_name,
            place.name or None,
            tuple(sorted(set(above))),
        )
        acronyms = tuple(name.value for name in names if name.types == ["acronym"])
        yield InstitutionClaim(institution.term, institution, official=True, acronyms=acronyms)


def _content(path: Path, size: int = -1) -> bytes:
    try:
        if not zipfile.is_zipfile(path):
            with path.open("rb") as file:
                return file.read(size).removeprefix(codecs.BOM_UTF8)
        with zipfile.ZipFile(path) as archive:
            members = [each for each in archive.namelist() if each.endswith(".json")]
            members = [each for each in members if not each.startswith("__MACOSX/")]
            if not members:
                raise _refusal(path, "the archive holds no JSON file")
            # Releases 1.45 to 1.74 hold both versions of the schema.
            with archive.open(max(members, key=lambda name: "schema_v2" in name)) as member:
                return member.read(size).removeprefix(codecs.BOM_UTF8)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise _refusal(path, str(error)) from error


def _refusal(path: Path, cause: str) -> UsageError:
    return UsageError(
        f"{path}: --ror-data takes ROR's dump in schema 2, as .zip or .json, but {cause}"
    )
