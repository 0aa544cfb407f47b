"""Fetch records from a source's API into a folder."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from biblift.errors import ServiceError, UsageError
from biblift.fetching.client import Client
from biblift.fetching.description import load_api
from biblift.fetching.folder import open_folder
from biblift.fetching.harvest import Fetched, Harvest
from biblift.fetching.selection import select
from biblift.progress import Progress, untold
from biblift.web.addresses import parse_url


def fetch(
    source: str,
    output: Path,
    *,
    identifiers: Mapping[str, Sequence[str]],
    doi_files: Sequence[Path] = (),
    filters: Sequence[str] = (),
    url: str | None = None,
    full: bool = False,
    whole_corpus: bool = False,
    prune: bool = False,
    allow_deletes: bool = False,
    retries: int = 6,
    progress: Progress | None = None,
) -> Fetched:
    """Add to `output` the selected records that are new or changed.

    `identifiers` has DOIs, ORCID iDs, ROR ids and ISSNs under "doi", "orcid", "ror" and "issn".
    """
    api = load_api(source)
    if whole_corpus and not api.whole_corpus:
        raise UsageError(f"--whole-corpus: {api.name} leaves nothing out of its lists")
    address = parse_url(api.url if url is None else url, "--api")
    selection = select(api, identifiers, doi_files, filters)
    fetched = Fetched(messages=selection.messages)
    with (
        closing(Client(api, address, retries, whole_corpus=whole_corpus)) as client,
        open_folder(output, source, api.record) as folder,
    ):
        harvest = Harvest(api, client, folder, progress or untold, fetched)
        harvest.received_ids = set() if prune else None
        try:
            harvest.run(selection, full=full or prune)
        except ServiceError as error:
            raise ServiceError(
                f"{error}\nWhat arrived is kept in {output} ({fetched.stored:,} new records);"
                " run the same command to go on."
            ) from None
        if harvest.received_ids is not None:
            dropped = folder.keep_only(harvest.received_ids, allow_deletes=allow_deletes)
            fetched.messages.append(f"dropped {dropped:,} works that are no longer selected")
        elif prune:
            fetched.messages.append("dropped nothing, since this run saw only a part of the works")
    return fetched


def fetch_section(
    section: Mapping[str, Any], *, allow_deletes: bool, progress: Progress | None
) -> Fetched:
    """Do a `[[fetch]]` of a project's settings, whose keys are the command's flags."""
    flags = ("full", "whole_corpus", "prune", "retries")
    return fetch(
        section["source"].lower(),
        Path(section["output"]),
        identifiers={kind: section.get(kind, ()) for kind in ("doi", "orcid", "ror", "issn")},
        doi_files=[Path(each) for each in section.get("doi_file", ())],
        filters=section.get("filter", ()),
        url=section.get("api"),
        allow_deletes=allow_deletes,
        progress=progress,
        **{name: section[name] for name in flags if name in section},
    )
