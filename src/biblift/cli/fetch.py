"""biblift fetch"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from biblift.cli.console import progress_bar, say
from biblift.errors import DataError


def command(
    source: Annotated[str, Argument(metavar="crossref|openalex", help="Whose API to ask.")],
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder to add the records to.")
    ],
    doi: Annotated[list[str] | None, Option("--doi", metavar="DOI", help="One work.")] = None,
    doi_file: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A list or table of DOIs.")
    ] = None,
    orcid: Annotated[list[str] | None, Option(metavar="ID", help="A person's works.")] = None,
    ror: Annotated[list[str] | None, Option(metavar="ID", help="An organisation's works.")] = None,
    issn: Annotated[
        list[str] | None, Option("--issn", metavar="ISSN", help="A journal's works.")
    ] = None,
    filters: Annotated[
        list[str] | None,
        Option("--filter", metavar="NAME:VALUE", help="A filter in the API's own words."),
    ] = None,
    api: Annotated[
        str | None, Option(metavar="URL", help="Ask this server instead of the source's own.")
    ] = None,
    full: Annotated[
        bool, Option("--full", help="Ask for all the works, not only those changed lately.")
    ] = False,
    retries: Annotated[
        int, Option(metavar="N", min=0, help="How often to repeat a request that failed.")
    ] = 6,
) -> None:
    """Fetch new and changed records from Crossref or OpenAlex into a folder.

    The environment may hold CROSSREF_MAILTO, CROSSREF_API_KEY and OPENALEX_API_KEY.
    """
    from biblift.api.fetch import fetch

    identifiers = {"doi": doi or [], "orcid": orcid or [], "ror": ror or [], "issn": issn or []}
    with progress_bar() as progress:
        fetched = fetch(
            source.lower(),
            output,
            identifiers=identifiers,
            doi_files=doi_file or (),
            filters=filters or (),
            url=api,
            full=full,
            retries=retries,
            progress=progress,
        )
    for message in fetched.messages:
        say(message)
    for unknown in fetched.unknown:
        say(f"unknown DOI: {unknown}")
    say(f"Received {fetched.received:,} records; {fetched.stored:,} were new or changed.")
    if fetched.found_no_doi:
        raise DataError(f"{source} knows none of the DOIs")
