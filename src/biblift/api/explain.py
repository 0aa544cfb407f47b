"""Explain: build the graph as an export does, and trace the values of one work."""

from dataclasses import replace

from biblift.api.building import building
from biblift.errors import DataError, UsageError
from biblift.merging.correctable import work_named
from biblift.pipeline.accounts import file_messages
from biblift.pipeline.explanation import explanation
from biblift.pipeline.options import Inputs, Options
from biblift.pipeline.run import listed
from biblift.pipeline.setup import setup_of
from biblift.writing.parts import Target


def explain(work: str, inputs: Inputs, options: Options) -> tuple[str, list[str]]:
    """The explanation of a work, named by DOI or "source:id", and the files that broke off."""
    try:
        name = work_named(work)
    except ValueError as error:
        raise UsageError(f'"{work}" is not {error}') from None
    options = replace(options, scheduler=None, work_dir=None)
    setup = replace(setup_of(options, Target()), publishes=False, explains=True)
    with building(listed(inputs), setup, options, rdf=False, outputs=(), keeps=True) as build:
        lines = explanation(name, build.run, build.built)
        broken = list(file_messages(build.run))
    if not lines:
        missing = f"{name} is in none of the inputs, or only in versions that newer ones replace"
        raise DataError("\n".join([*broken, missing]))
    return "\n".join(lines), broken
