"""What all benchmarks share: the cost of a command, and a figure's row in a table."""

import compileall
import gzip
import json
import subprocess
import sys
from functools import cache
from statistics import median
from typing import NamedTuple

from tests.support import ROOT, SHARED

# A child's peak memory starts at its parent's, so the parent must be a small process.
_METER = """
import json, resource, subprocess, sys, time
began = time.perf_counter()
done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
wall, used = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
peak = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps([used.ru_utime + used.ru_stime, wall, peak, done.returncode]))
"""


class Cost(NamedTuple):
    cpu: float
    """Seconds, of all threads and processes."""
    wall: float
    mebibytes: float
    """The peak of the largest process."""
    status: int
    message: str


@cache
def _compile():
    """As pip does. Where Python may not write bytecode, each command would compile the source."""
    compileall.compile_dir(ROOT / "src", quiet=1)


def cost(command, *, check=True, **keywords):
    """Run a whole command, start-up included."""
    _compile()
    meter = [sys.executable, "-S", "-c", _METER, *map(str, command)]
    done = subprocess.run(meter, capture_output=True, text=True, check=True, **keywords)
    spent = Cost(*json.loads(done.stdout), done.stderr)
    if check and spent.status:
        raise ChildProcessError(f"{command}: {spent.message}")
    return spent


def median_ratio(one, other):
    """Taken round by round, since the machine's speed drifts."""
    return median(a / b for a, b in zip(one, other, strict=True))


class Figure(NamedTuple):
    name: str
    value: float
    detail: str
    """The measurements that the value comes from."""
    unit: str = "×"

    def row(self):
        digits = 0 if self.value >= 100 or self.value == int(self.value) else 1 + (self.value < 10)
        digits = 3 if not self.unit and 0 < self.value < 1 else digits
        return f"| {self.name} | {self.value:,.{digits}f}{self.unit} | {self.detail} |"


def real_lines(source):
    """The lines of a source's real records."""
    with gzip.open(SHARED / "data" / "records" / f"{source}.jsonl.gz") as stored:
        return stored.readlines()
