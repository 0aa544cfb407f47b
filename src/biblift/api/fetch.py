"""Fetch records from a source's API into a folder."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from biblift.errors import ServiceError
from biblift.fetching.client import Client
from biblift.fetching.description import load_api
from biblift.fetching.folder import open_folder
from biblift.fetching.harvest import Fetched, Harvest
from biblift.fetching.selection import select
from biblift.pipeline.options import Progress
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
    retries: int = 6,
    progress: Progress | None = None,
) -> Fetched:
    """Add to `output` the selected records that are new or changed.

    `identifiers` has DOIs, ORCID iDs, ROR ids and ISSNs under "doi", "orcid", "ror" and "issn".
    """
    api = load_api(source)
    address = parse_url(api.url if url is None else url, "--api")
    selection = select(api, identifiers, doi_files, filters)
    fetched = Fetched(messages=selection.messages)
    with (
        closing(Client(api, address, retries)) as client,
        open_folder(output, source, api.record) as folder,
    ):
        harvest = Harvest(api, client, folder, progress or (lambda *_: None), fetched)
        try:
            harvest.run(selection, full=full)
        except ServiceError as error:
            raise ServiceError(
                f"{error}\nWhat arrived is kept in {output} ({fetched.stored:,} new records);"
                " run the same command to go on."
            ) from None
    return fetched
