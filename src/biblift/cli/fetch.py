"""biblift fetch"""

from pathlib import Path

import click

from biblift.cli.console import progress_bar, say
from biblift.cli.remote import retries_flag
from biblift.errors import DataError


@click.command()
@click.argument("source", metavar="crossref|openalex")
@click.option(
    "--output",
    "-o",
    type=Path,
    required=True,
    metavar="DIR",
    help="The folder to add the records to.",
)
@click.option("--doi", multiple=True, metavar="DOI", help="One work.")
@click.option(
    "--doi-file", type=Path, multiple=True, metavar="FILE", help="A list or table of DOIs."
)
@click.option("--orcid", multiple=True, metavar="ID", help="A person's works.")
@click.option("--ror", multiple=True, metavar="ID", help="An organisation's works.")
@click.option("--issn", multiple=True, metavar="ISSN", help="A journal's works.")
@click.option(
    "--filter",
    "filters",
    multiple=True,
    metavar="NAME:VALUE",
    help="A filter in the API's own words.",
)
@click.option("--api", metavar="URL", help="Ask this server instead of the source's own.")
@click.option("--full", is_flag=True, help="Ask for all the works, not only those changed lately.")
@retries_flag
def command(
    source: str,
    output: Path,
    doi: tuple[str, ...],
    doi_file: tuple[Path, ...],
    orcid: tuple[str, ...],
    ror: tuple[str, ...],
    issn: tuple[str, ...],
    filters: tuple[str, ...],
    api: str | None,
    full: bool,
    retries: int,
) -> None:
    """Fetch new and changed records from Crossref or OpenAlex into a folder.

    The environment may hold CROSSREF_MAILTO, CROSSREF_API_KEY and OPENALEX_API_KEY.
    """
    from biblift.api.fetch import fetch

    identifiers = {"doi": doi, "orcid": orcid, "ror": ror, "issn": issn}
    with progress_bar() as progress:
        fetched = fetch(
            source.lower(),
            output,
            identifiers=identifiers,
            doi_files=doi_file,
            filters=filters,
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
