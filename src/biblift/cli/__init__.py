"""The command line: a thin layer over the API. Commands import their stages when they run."""

import os
import signal
import sys
from importlib import import_module
from types import FrameType
from typing import Annotated

import typer

from biblift import __version__
from biblift.cli.console import say
from biblift.errors import BibliftError, ServiceError

COMMANDS = ("export", "validate", "load", "query", "serve", "push", "fetch", "map", "explain")
"""Each is the function `command` in the module of its name."""


def application(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    """The Typer application with the named commands."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in names:
        app.command(name)(import_module(f"biblift.cli.{name}").command)
    return app


def main() -> None:
    """Run the command line. A user's mistake prints one message, our own bug a traceback."""
    signal.signal(signal.SIGTERM, _terminate)
    asked = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    try:
        application(asked or COMMANDS)(prog_name="biblift")
    except BibliftError as error:
        say(str(error))
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        # Python would complain once more when it flushes standard output at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        say(f"{error.filename or 'biblift'}: {error.strerror or error}")
        sys.exit(ServiceError.exit_code)


def _terminate(number: int, _frame: FrameType | None) -> None:
    # Unwinding, unlike the default action, removes temporary files and ends the workers.
    sys.exit(128 + number)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"biblift {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Lift Crossref, OpenAlex and other scholarly records into RDF in the dblp schema."""
