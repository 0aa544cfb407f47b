"""biblift push"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from biblift.cli.building import InputArguments, builds_graph
from biblift.cli.console import say
from biblift.pipeline.options import Options


@builds_graph
def command(
    inputs: InputArguments,
    to: Annotated[str, Option(metavar="URL", help="The endpoint's SPARQL Update URL.")],
    graph: Annotated[
        str | None, Option(metavar="IRI", help="The named graph.  [default: the default graph]")
    ] = None,
    state: Annotated[
        Path | None, Option(metavar="DIR", help="Remember here what was sent.")
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Swap the whole graph, other people's triples included.")
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show the difference, and change nothing.")
    ] = False,
    allow_deletes: Annotated[
        bool,
        Option("--allow-deletes", help="Delete even most of the graph, or after damaged input."),
    ] = False,
    verify: Annotated[
        bool, Option("--verify", help="Look up every triple that was pushed before.")
    ] = False,
    query_url: Annotated[
        str | None, Option(metavar="URL", help="The SPARQL query URL.  [default: by convention]")
    ] = None,
    store_url: Annotated[
        str | None,
        Option(metavar="URL|none", help="The Graph Store URL.  [default: by convention]"),
    ] = None,
    retries: Annotated[
        int, Option(metavar="N", min=0, help="How often to repeat a request that failed.")
    ] = 6,
    *,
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
