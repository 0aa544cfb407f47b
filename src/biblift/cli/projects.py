"""The commands that keep a project: init, update and changes."""

from datetime import datetime
from pathlib import Path

import click

from biblift.cli.console import harmless, progress_bar, say, write
from biblift.cli.flags import in_project, jobs_flag
from biblift.project.folder import Project
from biblift.project.settings import NAME

_MOST_SHOWN = 5


@click.command("init")
@click.argument("inputs", nargs=-1, metavar="[INPUT...]")
@click.option("--base", required=True, metavar="IRI", help="The start of every IRI, for good.")
@click.option("--orcid", multiple=True, metavar="ID", help="Fetch a person's works.")
@click.option("--ror", multiple=True, metavar="ID", help="Fetch an organisation's works.")
@click.option("--issn", multiple=True, metavar="ISSN", help="Fetch a journal's works.")
def init_command(inputs: tuple[str, ...], base: str, **identifiers: tuple[str, ...]) -> None:
    """Start a project in this folder.

    Each INPUT is a file or folder of your own records. Without one, they go into "records".
    """
    from biblift.project.starting import start_project

    start_project(Path(NAME), base, inputs, dict(sorted(identifiers.items())))
    advice = (
        "Run" if inputs or any(identifiers.values()) else 'Put your files into "records", and run'
    )
    say(f"Wrote {Path(NAME).absolute()}. {advice} `biblift update`.")


@click.command("update")
@click.option("--no-fetch", is_flag=True, help="Use the records that are there.")
@click.option("--dry-run", is_flag=True, help="Show the changes, and change nothing.")
@click.option("--allow-deletes", is_flag=True, help="Remove even many works, or damaged ones.")
@jobs_flag
@in_project
def update_command(
    project: Project, no_fetch: bool, dry_run: bool, allow_deletes: bool, jobs: int | None
) -> None:
    """Fetch, build, write the project's outputs, push, and say what changed."""
    from biblift.api.update import Updater
    from biblift.project.wording import headline, lines

    with progress_bar() as progress:
        updater = Updater(
            fetch=not no_fetch,
            dry_run=dry_run,
            allow_deletes=allow_deletes,
            jobs=jobs,
            progress=progress,
            tell=say,
        )
        updater.run(project.file)
    changes = updater.changes
    if dry_run:
        write(harmless("".join(f"{line}\n" for line in lines(changes))))
        say(f"{headline(changes)} This was a dry run, so nothing was changed.")
    else:
        more = " `biblift changes` lists them all." if changes else ""
        say("\n".join([*lines(changes, _MOST_SHOWN), f"{headline(changes)}{more}"]))
    if updater.failures:
        say(f"But {', and '.join(map(str, updater.failures))}.")
        raise click.exceptions.Exit(max(each.exit_code for each in updater.failures))


@click.command("changes")
@click.option(
    "--since",
    type=click.DateTime(["%Y-%m-%d", "%Y-%m", "%Y"]),
    metavar="DATE",
    help="All updates from this day on, such as 2027-01-31.  [default: the last update]",
)
@click.option("--format", type=click.Choice(["text", "json"]), default="text")
@in_project
def changes_command(project: Project, since: datetime | None, format: str) -> None:
    """List the works that the last update added, removed, changed, joined or split."""
    import orjson

    from biblift.api.changes import as_json, as_text, chosen_updates

    updates = chosen_updates(project, since and since.date())
    if not updates:
        say("No update has changed anything since then." if since else "No update has run yet.")
    if format == "json":
        write(orjson.dumps(as_json(updates), option=orjson.OPT_INDENT_2).decode() + "\n")
    else:
        write(harmless(as_text(updates)))
