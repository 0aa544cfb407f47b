"""The arguments and flags that several commands share."""

import functools
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from biblift.cli.console import progress_bar, say
from biblift.errors import UsageError
from biblift.pipeline.options import DECIDING, DEFAULT_BASE, KINDS, Options
from biblift.project.folder import Project, read_project
from biblift.project.settings import NAME, SERVER_KEYS, UPDATE_KEYS

_NEEDS_INPUT = "biblift.needs_input"

Command = Callable[..., None]

_config_flag = click.option(
    "--config", type=Path, metavar="FILE", help=f"The settings.  [default: {NAME}, if here]"
)
jobs_flag = click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Worker processes.  [default: one per core]"
)
_FLAGS = (
    _config_flag,
    click.option(
        "--base",
        default=DEFAULT_BASE,
        metavar="IRI",
        help="The start of every IRI that biblift makes.",
    ),
    click.option(
        "--mapping",
        "mappings",
        type=Path,
        multiple=True,
        metavar="FILE",
        help="Add or replace a source's mapping, or extend a table.",
    ),
    click.option(
        "--shapes", type=Path, multiple=True, metavar="FILE", help="SHACL shapes of your own."
    ),
    click.option(
        "--corrections", type=Path, multiple=True, metavar="FILE", help="YAML corrections."
    ),
    click.option(
        "--match",
        multiple=True,
        default=("all",),
        metavar="KINDS",
        help=f"What to join by similarity: all, none, or some of {','.join(KINDS)}.",
    ),
    click.option(
        "--identities", type=Path, metavar="FILE", help="Remember here which IRIs were published."
    ),
    click.option("--ror-data", type=Path, metavar="FILE", help="ROR's JSON dump of institutions."),
    click.option(
        "--link-dblp", metavar="FILE|URL", help="Take IRIs and values from dblp's RDF or endpoint."
    ),
    click.option(
        "--keep-iris/--no-keep-iris", help="With --link-dblp: keep ours, and add owl:sameAs."
    ),
    click.option("--refresh-dblp", is_flag=True, help="Forget what was learnt from dblp before."),
    click.option("--extras/--no-extras", help="Add abstracts, topics, licences, funders and more."),
    jobs_flag,
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler."),
    click.option(
        "--work-dir", type=Path, metavar="DIR", help="Keep intermediate files here, and resume."
    ),
    click.option(
        "--rejects", type=Path, metavar="FILE", help="Keep rejected records here, as JSON Lines."
    ),
    click.option("--report", type=Path, metavar="FILE", help="Write a report, as .json or .html."),
    click.option(
        "--strict/--no-strict", help="Fail, and write nothing, if anything breaks a shape."
    ),
)


def inputs_argument(*, required: bool) -> Callable[[Command], Command]:
    """If they are required, biblift.toml may still give them."""
    name = "INPUT..." if required else "[INPUT...]"

    def note(context: click.Context, _: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
        context.meta[_NEEDS_INPUT] = required
        return given

    return click.argument("inputs", nargs=-1, metavar=name, callback=note)


def _project(config: Path | None) -> Project | None:
    file = config or (Path(NAME) if Path(NAME).is_file() else None)
    if file and file.is_file():
        say(f"Using {file.absolute()}")
    return read_project(file) if file else None


def in_project(command: Command) -> Command:
    """Give a command --config; it receives the argument `project`."""

    @functools.wraps(command)
    def with_project(config: Path | None, **arguments: Any) -> None:
        if not (project := _project(config)):
            raise UsageError(f"there is no {NAME} here; `biblift init` starts a project")
        command(project=project, **arguments)

    return _config_flag(with_project)


def _with_settings(arguments: dict[str, Any]) -> dict[str, Any]:
    """The project's settings, where the command line gives none."""
    context, config = click.get_current_context(), arguments.pop("config")
    needs_input = context.meta[_NEEDS_INPUT]
    # A command that is sent to a store or an endpoint builds no graph.
    builds = (
        needs_input
        or arguments["inputs"]
        or not (arguments.get("store") or arguments.get("endpoint"))
    )
    serves = SERVER_KEYS[0] in arguments
    project = _project(config) if builds or serves else None
    typed = {x for x in arguments if context.get_parameter_source(x) is ParameterSource.COMMANDLINE}
    for name, value in _settings_for(project, arguments, typed).items() if project else ():
        applies = serves if name in SERVER_KEYS else builds
        if applies and (name not in typed or arguments[name] == ()):
            arguments[name] = value
    if needs_input and not arguments["inputs"]:
        context.fail(f"Missing argument 'INPUT...': name a file, or list inputs in {NAME}.")
    return arguments


def _settings_for(project: Project, arguments: dict[str, Any], typed: set[str]) -> dict[str, Any]:
    """Those that apply to a command with these arguments, of which the user has `typed` some."""
    context = click.get_current_context()
    settings = {key: value for key, value in project.settings.items() if key not in UPDATE_KEYS}
    settings["project"] = project.file
    if arguments["inputs"] and settings["inputs"] and not arguments["identities"]:
        # Other inputs make another graph, which must not leave its mark on the project's IRIs.
        given, listed = ({Path(x).resolve() for x in y["inputs"]} for y in (arguments, settings))
        settings["update_identities"] = given == listed
    if project.register.exists() and "identities" not in typed:
        # So does a trial with other flags. Only an update may start a lost file anew.
        is_lost = not Path(settings["identities"]).exists()
        if is_lost or context.info_name == "serve" or typed.intersection(DECIDING):
            settings["update_identities"] = False
    if "base" in typed and arguments["base"] != project.options.base:
        settings.pop("identities", None)
    if context.info_name in ("query", "serve") and project.register.exists():
        # They tell of the last update.
        settings = {key: settings[key] for key in settings.keys() - {"report", "rejects"}}
    push = project.settings.get("push")
    if push and "to" in arguments and arguments["to"] in (None, push["to"]):
        settings |= push
    return settings


def builds_graph(command: Command) -> Command:
    """Give a command the shared flags; it receives them as its argument `options`."""

    @functools.wraps(command)
    def with_flags(**arguments: Any) -> None:
        arguments = _with_settings(arguments)
        shared = {
            each.name: arguments.pop(each.name)
            for each in fields(Options)
            if each.name in arguments
        }
        with progress_bar() as progress:
            command(**arguments, options=Options(**shared, progress=progress))

    with_flags.__doc__ = (
        f"{(command.__doc__ or '').rstrip()}\n\n"
        "    Each INPUT is a file, a folder, an archive, or - for standard input."
    )
    return functools.reduce(lambda inner, flag: flag(inner), reversed(_FLAGS), with_flags)


retries_flag = click.option(
    "--retries",
    type=click.IntRange(0),
    default=6,
    metavar="N",
    help="How often to repeat a request that failed.",
)
