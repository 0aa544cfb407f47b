"""Hostile and huge input under a memory cap, and the cost of a very long list of authors.

python -m benchmarks.limits [refusals] [authors] [array]

`array` needs the real records in ../shared and about 5 GB of temporary disk.
"""

import gzip
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import biblift
from tests.sources.invented import SOURCES, Person, Work
from tests.support import BIBLIFT, EXAMPLES, SHARED

MEMORY_CAP = 1 << 30
LINE_BYTES = 5 * 10**9
ARRAY_BYTES = 2 * 10**9


class Ended(NamedTuple):
    status: int
    message: str
    cpu_seconds: float
    peak_mib: float


def capped(folder: Path, *arguments: object) -> Ended:
    """Export in one process whose address space is capped."""
    process = subprocess.Popen(
        [*BIBLIFT, "export", *map(str, arguments), "--jobs", "1"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        cwd=folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
    )
    with process.stderr:
        message = process.stderr.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert "Traceback" not in message, message
    return Ended(
        process.returncode, message, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def show(name: str, ended: Ended, line: str) -> None:
    figures = f"exit {ended.status}, {ended.cpu_seconds:.1f} CPU s, {ended.peak_mib:.0f} MiB"
    print(f"{name}: {figures}\n    {line}", flush=True)


def long_line(start: bytes, filling: bytes) -> bytes:
    """Gzip members join into one text, so the 5 GB need not be compressed one by one."""
    part = filling * (10**7 // len(filling))
    return gzip.compress(start) + gzip.compress(part) * (LINE_BYTES // len(part))


def refusals(folder: Path) -> None:
    bomb = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
    record = b'{"DOI": "10.5555/a", '
    cases = {
        "a 5 GB title": (long_line(record + b'"title": ["', b"x"), ()),
        "a 5 GB list of authors": (long_line(record + b'"author": [', b'{"family": "X"},'), ()),
        "5 GB of spaces": (long_line(b"", b" "), ()),
        "100,000 nested arrays": (b"[" * 100_000 + b"]" * 100_000, ()),
        "an alias bomb as a mapping": (bomb.encode(), (EXAMPLES, "--mapping")),
        "an alias bomb as corrections": (bomb.encode(), (EXAMPLES, "--corrections")),
    }
    for name, (data, before) in cases.items():
        (folder / "input").write_bytes(data)
        ended = capped(folder, *before, "input")
        show(name, ended, ended.message.partition("\n")[0])
        assert ended.status in (1, 2)
        assert "the limit" in ended.message


def authors(folder: Path) -> None:
    def cost(record: dict) -> float:
        (folder / "input").write_text(json.dumps(record))
        times = []
        for _ in range(3):
            start = time.process_time()
            report = biblift.export(folder / "input", folder / "graph.nt")
            times.append(time.process_time() - start)
            assert report.exported == 1
        return min(times)

    for name, write in SOURCES.items():
        people = [
            Person("Ada", f"Example{n}", orcid=orcid(n), id=str(n + 1)) for n in range(30_000)
        ]
        one, few, many = (cost(write(Work(authors=people[:n]))) for n in (1, 3_000, 30_000))
        print(
            f"{name}: 3,000 authors {few:.2f} CPU s, 30,000 {many:.2f}: {many / few:.1f} times, "
            f"or {(many - one) / (few - one):.1f} without the cost of starting",
            flush=True,
        )


def orcid(number: int) -> str | None:
    """A valid iD for every third author."""
    digits, total = f"{number:015}", 0
    for digit in digits:
        total = (total + int(digit)) * 2
    return None if number % 3 else digits + "0123456789X"[(12 - total % 11) % 11]


def array(folder: Path) -> None:
    """One line of real records, each round under other DOIs so that none is merged away."""
    count = rounds = 0
    with (folder / "input").open("wb") as file:
        while file.tell() < ARRAY_BYTES:
            with gzip.open(SHARED / "data" / "records" / "crossref.jsonl.gz") as lines:
                for line in lines:
                    record = line.rstrip().replace(b'"DOI":"10.', b'"DOI":"10.%d' % (rounds + 10))
                    file.write((b"," if count else b"[") + record)
                    count += 1
            rounds += 1
        file.write(b"]")
    ended = capped(folder, "input", "--format", "ntriples")
    summary = next((line for line in ended.message.splitlines() if "records read" in line), "")
    show(
        f"a {(folder / 'input').stat().st_size / 1e9:.1f} GB array", ended, summary or ended.message
    )
    assert ended.status == 0
    assert summary.startswith(f"{count:,} records read")


def main() -> None:
    # The peak memory of a child includes ours at its start, so the capped runs come first.
    parts = {part.__name__: part for part in (refusals, array, authors)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
