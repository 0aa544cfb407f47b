"""The commands that keep in step with a server: push and fetch."""

import sys
from pathlib import Path
from typing import Literal

import click

from biblift.cli.console import progress_bar, say
from biblift.cli.flags import builds_graph, inputs_argument, retries_flag
from biblift.pipeline.options import Options


@click.command("push")
@inputs_argument(required=True)
@click.option(
    "--to", metavar="URL", help="The endpoint's SPARQL Update URL.  [default: that of [push]]"
)
@click.option("--graph", metavar="IRI", help="The named graph.  [default: the default graph]")
@click.option("--state", type=Path, metavar="DIR", help="Remember here what was sent.")
@click.option(
    "--replace", is_flag=True, help="Swap the whole graph, other people's triples included."
)
@click.option("--dry-run", is_flag=True, help="Show the difference, and change nothing.")
@click.option(
    "--allow-deletes", is_flag=True, help="Delete even many works, or after damaged input."
)
@click.option(
    "--unknown",
    type=click.Choice(["keep", "delete"]),
    help="For triples like ours that the state does not know.  [default: stop and name them]",
)
@click.option("--verify", is_flag=True, help="After sending, look up every triple, not a sample.")
@click.option("--query-url", metavar="URL", help="The SPARQL query URL.  [default: by convention]")
@click.option(
    "--store-url", metavar="URL|none", help="The Graph Store URL.  [default: by convention]"
)
@retries_flag
@builds_graph
def push_command(
    inputs: tuple[str, ...],
    to: str | None,
    graph: str | None,
    state: Path | None,
    replace: bool,
    dry_run: bool,
    allow_deletes: bool,
    unknown: Literal["keep", "delete"] | None,
    verify: bool,
    query_url: str | None,
    store_url: str | None,
    retries: int,
    options: Options,
) -> None:
    """Keep a graph on a SPARQL endpoint in step, sending only what changed.

    To log in, set BIBLIFT_USER and BIBLIFT_PASSWORD, or BIBLIFT_TOKEN, or use ~/.netrc.
    """
    from biblift.api.push import push

    if to is None:
        raise click.UsageError(
            "Missing option '--to': name an endpoint, or add [push] to biblift.toml."
        )
    pushed = push(
        inputs,
        to,
        graph=graph,
        state=state,
        replace=replace,
        dry_run=dry_run,
        allow_deletes=allow_deletes,
        unknown=unknown,
        verify=verify,
        query_url=query_url,
        store_url=store_url,
        retries=retries,
        on_change=_show if dry_run else None,
        options=options,
    )
    sys.stdout.flush()
    for message in pushed.messages:
        say(message)
    if dry_run:
        say(f"Would add {pushed.added:,} triples and delete {pushed.deleted:,}.")
    else:
        say(pushed.summary())


def _show(change: str) -> None:
    sys.stdout.buffer.write(f"{change}\n".encode())


@click.command("fetch")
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
@click.option("--whole-corpus", is_flag=True, help="Include what OpenAlex's lists leave out.")
@click.option("--prune", is_flag=True, help="Drop the source's works that are not selected now.")
@click.option("--allow-deletes", is_flag=True, help="Let --prune drop more than half of them.")
@retries_flag
def fetch_command(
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
    whole_corpus: bool,
    prune: bool,
    allow_deletes: bool,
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
            whole_corpus=whole_corpus,
            prune=prune,
            allow_deletes=allow_deletes,
            retries=retries,
            progress=progress,
        )
    say("\n".join(fetched.summary()))
    fetched.check(source)
