"""From a user's options to a run's setup, refusing those that cannot work."""

import os
from collections.abc import Sequence
from pathlib import Path

from biblift.describing.dataset import checked_dataset
from biblift.errors import UsageError, did_you_mean
from biblift.iris import checked_base
from biblift.merging.dblp.harvest import is_endpoint
from biblift.pipeline.options import KINDS, FilePath, Options, paths
from biblift.resolving.institutions.ror_data import check_ror_data
from biblift.running.setup import Setup
from biblift.writing.parts import Target


def setup_of(options: Options, target: Target) -> Setup:
    def path(name: FilePath) -> Path:
        # The workers of a cluster have working folders of their own.
        return Path(name).absolute() if options.scheduler else Path(name)

    def files(names: FilePath | Sequence[FilePath] | None) -> tuple[Path, ...]:
        return tuple(map(path, paths(names)))

    if options.jobs is not None and options.jobs < 1:
        raise UsageError("--jobs takes 1 or more")
    if options.scheduler and not options.work_dir:
        raise UsageError("--scheduler needs --work-dir: a folder that all the workers can reach")
    dblp = os.fspath(options.link_dblp) if options.link_dblp else None
    if dblp and not is_endpoint(dblp) and not os.path.isfile(dblp):
        raise UsageError(f"{dblp}: --link-dblp takes an RDF file or the URL of a SPARQL endpoint")
    if options.keep_iris and not dblp:
        raise UsageError("--keep-iris needs --link-dblp")
    if options.refresh_dblp and not dblp:
        raise UsageError("--refresh-dblp needs --link-dblp")
    if options.ror_data and not os.path.isfile(options.ror_data):
        raise UsageError(f"{options.ror_data}: --ror-data takes a file, ROR's dump")
    if options.ror_data:
        check_ror_data(Path(options.ror_data))
    return Setup(
        base=checked_base(options.base),
        mappings=files(options.mappings),
        shapes=files(options.shapes),
        corrections=files(options.corrections),
        link_dblp=dblp if dblp is None or is_endpoint(dblp) else str(path(dblp)),
        extras=options.extras,
        target=target,
        match=kinds_of(options.match),
        identities=path(options.identities) if options.identities else None,
        ror_data=path(options.ror_data) if options.ror_data else None,
        reports=bool(options.report),
        keep_iris=options.keep_iris,
        refresh_dblp=options.refresh_dblp,
        dataset=checked_dataset(options.dataset or {}),
    )


def kinds_of(asked: str | Sequence[str]) -> frozenset[str]:
    text = asked if isinstance(asked, str) else ",".join(asked)
    kinds = frozenset(text.lower().replace(",", " ").split())
    if unknown := min(kinds - {"all", "none", *KINDS}, default=None):
        hint = did_you_mean(unknown, KINDS) or f"; it takes all, none, or some of {','.join(KINDS)}"
        raise UsageError(f'--match does not know "{unknown}"{hint}')
    if "none" in kinds and len(kinds) > 1:
        raise UsageError("--match takes none alone")
    return frozenset(KINDS) if "all" in kinds else kinds - {"none"}
