"""Fill the index from what is remembered of dblp, and the rest from its file or endpoint."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path

from biblift.errors import ServiceError, UsageError
from biblift.files.database import open_cache
from biblift.files.scratch import scratch_folder
from biblift.merging.dblp.cache import FORMAT_VERSION, SCHEMA, IndexBuilder
from biblift.merging.dblp.dump import harvest_dump
from biblift.merging.dblp.search import Clues, Search


def is_endpoint(place: str) -> bool:
    return place.lower().startswith(("http://", "https://"))


def harvest(
    place: str,
    dois: Iterable[str],
    searches: Iterable[tuple[str, Search | str]],
    clues: Clues,
    index: Path,
    *,
    refresh: bool = False,
) -> str | None:
    """Keep in `index` what dblp, at `place`, says of the works of these DOIs and searches.

    If old answers of an endpoint could not be renewed, this gives the cause.
    """
    form, outage = (SCHEMA, FORMAT_VERSION), None
    with ExitStack() as stack:
        try:
            memory = stack.enter_context(open_cache(_memory_file(place), *form))
        except (ServiceError, UsageError):
            # A cache that is in use by another run, or out of reach, only costs time.
            scratch = stack.enter_context(scratch_folder(index.parent))
            memory = stack.enter_context(open_cache(scratch / "dblp.sqlite", *form))
        builder = IndexBuilder(memory, dois, searches, clues)
        if is_endpoint(place):
            from biblift.merging.dblp.endpoint import harvest_endpoint

            builder.forget_unless("endpoint", refresh=refresh)
            outage = harvest_endpoint(place, builder)
        else:
            status = os.stat(place)
            stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            builder.forget_unless(stamp, refresh=refresh)
            harvest_dump(Path(place), builder)
        builder.write(index)
    return outage


def _memory_file(place: str) -> Path:
    from platformdirs import user_cache_path

    name = os.fsencode(place if is_endpoint(place) else os.path.realpath(place))
    folder = Path(os.environ.get("BIBLIFT_CACHE") or user_cache_path("biblift"))
    return folder / "dblp" / f"{sha256(name).hexdigest()[:32]}.sqlite"
