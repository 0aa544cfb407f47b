"""The command line: a thin layer over the API. Commands import their stages when they run."""

import gc
import io
import os
import signal
import sys
from importlib import import_module
from types import FrameType

import click

from biblift import __version__
from biblift.cli.console import say
from biblift.errors import BibliftError, ServiceError, did_you_mean

COMMANDS = {
    "init": "projects",
    "update": "projects",
    "changes": "projects",
    "review": "reviewing",
    "export": "converting",
    "validate": "converting",
    "load": "querying",
    "query": "querying",
    "serve": "querying",
    "push": "syncing",
    "fetch": "syncing",
    "map": "converting",
    "mappings": "converting",
    "explain": "converting",
}
"""Each command, and the module that has its function `<name>_command`."""

_CLOSED_PIPE = 141
# With the default of 700, a fifth of the start-up goes to searching new modules for cycles.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            ctx.fail(f'unknown command "{cmd_name}"{did_you_mean(cmd_name, COMMANDS)}')
        module = import_module(f"biblift.cli.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command


@click.group(
    cls=_Commands,
    context_settings={
        "help_option_names": ["-h", "--help"],
        "show_default": True,
        "max_content_width": 100,
    },
)
@click.version_option(__version__, message="biblift %(version)s")
def _biblift() -> None:
    """Lift Crossref, OpenAlex and other scholarly records into RDF in the dblp schema."""


def main() -> None:
    """Run the command line. A user's mistake prints one message, our own bug a traceback."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    signal.signal(signal.SIGTERM, _terminate)
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows gives a pipe a small code page.
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    try:
        # Not through click's main(), which ends both Ctrl-C and a closed pipe with our code 1.
        with _biblift.make_context("biblift", sys.argv[1:]) as context:
            _biblift.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        sys.exit(done.exit_code)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except BibliftError as error:
        say(str(error))
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        _discard_output()
        sys.exit(_CLOSED_PIPE)
    except OSError as error:
        say(f"{error.filename or 'biblift'}: {error.strerror or error}")
        _discard_output()
        sys.exit(ServiceError.exit_code)
    finally:
        # Spares the interpreter a last search of all caches for cycles.
        gc.freeze()


def _discard_output() -> None:
    # Python would fail once more when it flushes standard output at exit.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _terminate(number: int, _frame: FrameType | None) -> None:
    # Unwinding, unlike the default action, removes temporary files and ends the workers.
    sys.exit(128 + number)
