"""Hostile and huge input under a memory cap, and the cost of a very long list of authors.

The array needs about 5 GB of temporary disk.
"""

import gzip
import json
import resource
import time

import biblift
from benchmarks.measuring import Figure, cost, real_lines
from tests.invented import orcid
from tests.sources.invented import SOURCES, Person, Work
from tests.support import BIBLIFT, EXAMPLES

MEMORY_CAP = 1 << 30
LINE_BYTES = 5 * 10**9
ARRAY_BYTES = 12 * 10**8


def figures(folder):
    yield refusals(folder)
    yield array(folder)
    yield authors(folder)


def capped(folder, *arguments):
    """Export in one process whose address space is capped."""
    ended = cost(
        [*BIBLIFT, "export", *arguments, "--jobs", 1],
        check=False,
        cwd=folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
    )
    assert "Traceback" not in ended.message, ended.message
    return ended


def long_line(start: bytes, filling: bytes) -> bytes:
    """Gzip members join into one text, so the 5 GB need not be compressed one by one."""
    part = filling * (10**7 // len(filling))
    return gzip.compress(start) + gzip.compress(part) * (LINE_BYTES // len(part))


def refusals(folder):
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
    ended = {}
    for name, (data, before) in cases.items():
        (folder / "input").write_bytes(data)
        ended[name] = capped(folder, *before, "input")
        assert ended[name].status in (1, 2)
        assert "the limit" in ended[name].message
    slowest = max(ended, key=lambda name: ended[name].wall)
    peak = max(each.mebibytes for each in ended.values())
    detail = f"the slowest of {len(cases)} is {slowest}; at most {peak:.0f} MiB"
    return Figure("Time to refuse hostile input", ended[slowest].wall, detail, unit=" s")


def authors(folder):
    def seconds(record, rounds):
        (folder / "input").write_text(json.dumps(record))
        times = []
        for _ in range(rounds):
            start = time.process_time()
            report = biblift.export(folder / "input", folder / "graph.nt")
            times.append(time.process_time() - start)
            assert report.exported == 1
        return min(times)

    people = [
        Person("Ada", f"Example{n}", orcid=None if n % 3 else orcid(n), id=str(n + 1))
        for n in range(30_000)
    ]
    times = {
        name: (
            seconds(write(Work(authors=people[:3_000])), 2),
            seconds(write(Work(authors=people)), 1),
        )
        for name, write in SOURCES.items()
    }
    name, (few, many) = max(times.items(), key=lambda each: each[1][1] / each[1][0])
    detail = f"the worst of {len(times)} sources ({name}): {many:.2f} against {few:.2f} CPU s"
    return Figure("Time for 30,000 authors against 3,000", many / few, detail)


def array(folder):
    """One line that is larger than the cap, with the real records again and again."""
    lines = real_lines("crossref")
    records, count = b",".join(map(bytes.rstrip, lines)), 0
    with (folder / "input").open("wb") as file:
        while file.tell() < ARRAY_BYTES:
            file.write((b"," if count else b"[") + records)
            count += len(lines)
        file.write(b"]")
    ended = capped(folder, "input")
    assert ended.status == 0, ended.message
    assert f"\n{count:,} records read" in f"\n{ended.message}"
    name = f"Memory to export one JSON array of {(folder / 'input').stat().st_size / 1e9:.1f} GB"
    detail = f"{count:,} records in {ended.wall:.0f} s"
    return Figure(name, ended.mebibytes, detail, unit=" MiB")
