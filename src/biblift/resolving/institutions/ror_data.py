"""ROR's own dump: a JSON list of organisations in version 2 of its schema, compressed or not."""

import codecs
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from msgspec import DecodeError, Meta, Struct, json
from msgspec.structs import replace

from biblift.errors import UsageError
from biblift.model.institutions import Institution
from biblift.reading.streams import Stream, UnreadableError, decompressed, file_chunks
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
    head = _content(path, head_only=True)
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
    by_id = {each.id: each for each in organisations}
    for each in organisations:
        if each.status != "withdrawn":
            yield _claim(each)
        elif successor := _successor(each, by_id):
            names = _claim(each).institution.names
            yield replace(_claim(successor), key=f"<{each.id}>", withdrawn_names=names, acronyms=())


def _successor(withdrawn: _Organisation, by_id: dict[str, _Organisation]) -> _Organisation | None:
    """A withdrawn record was made by mistake, often as a second one of the same institution."""
    current, seen = withdrawn, set()
    while current.status == "withdrawn":
        seen.add(current.id)
        ids = {link.id for link in current.relationships if link.type == "successor"}
        if len(ids) != 1 or ids & seen:
            return None
        [successor] = ids
        current = by_id.get(successor) or _Organisation(successor, [], [], "active")
    return current


def _claim(organisation: _Organisation) -> InstitutionClaim:
    names = sorted(organisation.names, key=lambda name: "ror_display" not in name.types)
    place = organisation.locations[0].geonames_details if organisation.locations else _Place("")
    above = [f"<{link.id}>" for link in organisation.relationships if link.type == "parent"]
    institution = Institution(
        f"<{organisation.id}>",
        tuple(dict.fromkeys(name.value for name in names if name.types != ["acronym"])),
        place.country_code,
        place.country_subdivision_name,
        place.name or None,
        tuple(sorted(set(above))),
    )
    acronyms = tuple(name.value for name in names if name.types == ["acronym"])
    inactive = organisation.status == "inactive"
    return InstitutionClaim(institution.term, institution, (), True, acronyms, inactive)


def _content(path: Path, *, head_only: bool = False) -> bytes:
    try:
        if not zipfile.is_zipfile(path):
            stream = decompressed(Stream(file_chunks(path)))
            content = stream.head if head_only and not stream.failure else b"".join(stream)
            return content.removeprefix(codecs.BOM_UTF8)
        with zipfile.ZipFile(path) as archive:
            members = [each for each in archive.namelist() if each.endswith(".json")]
            members = [each for each in members if not each.startswith("__MACOSX/")]
            if not members:
                raise _refusal(path, "the archive holds no JSON file")
            # Releases 1.45 to 1.74 hold both versions of the schema.
            with archive.open(max(members, key=lambda name: "schema_v2" in name)) as member:
                return member.read(_HEAD_BYTES if head_only else -1).removeprefix(codecs.BOM_UTF8)
    except UnreadableError as error:
        raise _refusal(path, f"it is unreadable ({error})") from error
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise _refusal(path, str(error)) from error


def _refusal(path: Path, cause: str) -> UsageError:
    return UsageError(
        f"{path}: --ror-data takes ROR's dump in schema 2, as .zip or .json, but {cause}"
    )
