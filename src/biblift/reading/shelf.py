"""What was read of the input files before, so that those which have not changed are not read again.

The shelf has a folder for each batch of files, named by their state and by the rules of reading.
It holds the batch's plan, and whatever the tasks have made of its pieces.
"""

import os
import pickle
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from zlib import crc32

from biblift.files.seals import is_sealed, seal
from biblift.reading.folders import Entry, mark_of
from biblift.reading.items import PassedOver, Piece, RdfFile
from biblift.reading.streams import Extent

Planned = Iterator[Piece | RdfFile | PassedOver]

_PLAN = "plan"
_MOST_BATCHES = 128
_LARGE_BYTES = 256 << 10


class Shelf:
    def __init__(
        self, folder: Path, rules: str, saved: Mapping[str, float], unread: Collection[Path]
    ) -> None:
        """`saved` overrules the times of some files, by name. The `unread` ones count as gone."""
        self.saved = saved
        self.batches: list[Path] = []
        """The folders of those that this run has used."""
        self._folder, self._rules, self._unread = folder, rules, unread

    def planned(
        self, entries: Iterable[Entry], found: bool, plan: Callable[[list[Entry], Path], Planned]
    ) -> Planned:
        """`plan` is given a batch that is not on the shelf, and the folder for its spool."""
        for batch in _batches([each for each in entries if each not in self._unread]):
            marks = [(mark_of(each), self.saved.get(str(each))) for each in batch]
            home = self._home(ascii((self._rules, found, marks)))
            if is_sealed(home):
                yield from pickle.loads((home / _PLAN).read_bytes())
                continue
            shutil.rmtree(home, ignore_errors=True)
            home.mkdir(parents=True)
            items: list[Piece | RdfFile | PassedOver] = []
            for item in plan(batch, home):
                if isinstance(item, Piece):
                    number = int(home.name[:11], 16) << 19 | len(items)
                    item = replace(item, number=number, home=str(home / str(len(items))))
                items.append(item)
                yield item
            (home / _PLAN).write_bytes(pickle.dumps(items))

    def _home(self, state: str) -> Path:
        home = self._folder / sha256(state.encode()).hexdigest()[:32]
        if home in self.batches:  # The input names these files twice.
            return self._home(f"{state} again")
        self.batches.append(home)
        return home

    def keep(self) -> None:
        """All pieces have been read, so later runs may rely on them."""
        for home in self.batches:
            if not is_sealed(home):
                seal(home)


def _batches(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    """Many small files share a batch. Names decide where one ends, so a new file changes one."""
    period = 1 << (len(entries) // _MOST_BATCHES).bit_length()
    batch: list[Entry] = []
    for entry in entries:
        is_large = isinstance(entry, Path) and Extent.of(entry).size >= _LARGE_BYTES
        if is_large and batch:
            yield batch
            batch = []
        batch.append(entry)
        if is_large or crc32(os.fsencode(str(entry))) % period == 0:
            yield batch
            batch = []
    if batch:
        yield batch
