"""The command that asks the curator: review."""

import click

from biblift.cli.console import progress_bar, say
from biblift.cli.flags import in_project
from biblift.project.folder import Project


@click.command("review")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port on 127.0.0.1; 0 takes a free one.",
)
@in_project
def review_command(port: int, project: Project) -> None:
    """Answer a project's doubtful pairs in the browser.

    Each answer is saved to answers.yml at once, and the next update publishes its effect.
    """
    from biblift.api.review import review

    with progress_bar() as progress:
        review(project, port, tell=say, progress=progress)
