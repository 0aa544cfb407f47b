"""The flag shared by the commands that talk to a server for long."""

import click

retries_flag = click.option(
    "--retries",
    type=click.IntRange(0),
    default=6,
    metavar="N",
    help="How often to repeat a request that failed.",
)
