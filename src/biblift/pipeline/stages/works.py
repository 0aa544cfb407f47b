"""Which records are of one work, beyond those that have one key."""

from biblift.model.works import Version
from biblift.pipeline.run import Run
from biblift.pipeline.tables import Table


def same_works(run: Run, versions: Table[Version]) -> Table[Version]:
    return versions
