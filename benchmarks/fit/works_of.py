"""The works of some files, as resolving gets them."""

from biblift.pipeline.options import Options
from biblift.pipeline.run import started
from biblift.pipeline.setup import setup_of
from biblift.pipeline.stages.map import read_and_map
from biblift.pipeline.stages.merge import merge
from biblift.resolving.works.stage import same_works
from biblift.writing.parts import Target


def works_of(files, match=()):
    options = Options(match=match, jobs=1)
    with started(files, setup_of(options, Target()), options, rdf=False, outputs=[]) as run:
        return list(merge(run, same_works(run, read_and_map(run)), None).works)
