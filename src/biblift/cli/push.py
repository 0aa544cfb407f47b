"""biblift push"""

import sys
from pathlib import Path

import click

from biblift.cli.building import builds_graph, inputs_argument
from biblift.cli.console import say
from biblift.cli.remote import retries_flag
from biblift.pipeline.options import Options


@click.command()
@inputs_argument(required=True)
@click.option("--to", required=True, metavar="URL", help="The endpoint's SPARQL Update URL.")
@click.option("--graph", metavar="IRI", help="The named graph.  [default: the default graph]")
@click.option("--state", type=Path, metavar="DIR", help="Remember here what was sent.")
@click.option(
    "--replace", is_flag=True, help="Swap the whole graph, other people's triples included."
)
@click.option("--dry-run", is_flag=True, help="Show the difference, and change nothing.")
@click.option(
    "--allow-deletes", is_flag=True, help="Delete even most of the graph, or after damaged input."
)
@click.option("--verify", is_flag=True, help="Look up every triple that was pushed before.")
@click.option("--query-url", metavar="URL", help="The SPARQL query URL.  [default: by convention]")
@click.option(
    "--store-url", metavar="URL|none", help="The Graph Store URL.  [default: by convention]"
)
@retries_flag
@builds_graph
def command(
    inputs: tuple[str, ...],
    to: str,
    graph: str | None,
    state: Path | None,
    replace: bool,
    dry_run: bool,
    allow_deletes: bool,
    verify: bool,
    query_url: str | None,
    store_url: str | None,
    retries: int,
    options: Options,
) -> None:
    """Keep a graph on a SPARQL endpoint in step, sending only what changed.

    To log in, set BIBLIFT_USER and BIBLIFT_PASSWORD, or BIBLIFT_TOKEN, or use ~/.netrc.
    """
    # httpx imports its own command line, and with it Rich and Pygments, unless told it is absent.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    from biblift.api.push import push

    pushed = push(
        inputs,
        to,
        graph=graph,
        state=state,
        replace=replace,
        dry_run=dry_run,
        allow_deletes=allow_deletes,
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
    elif pushed.added or pushed.deleted:
        say(f"Added {pushed.added:,} triples and deleted {pushed.deleted:,}; verified.")
    else:
        say(f"Nothing to send: the endpoint has all {pushed.triples:,} triples.")


def _show(change: str) -> None:
    sys.stdout.buffer.write(f"{change}\n".encode())
