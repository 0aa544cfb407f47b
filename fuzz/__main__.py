"""Feed spoilt input to everything that parses a file, and print what breaks."""

import argparse
import random
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

from fuzz import dblp, fields, lists, mappings, rdf, reader, settings

TARGETS = {
    "reader": reader.attempt,
    "lists": lists.attempt,
    "mappings": mappings.attempt,
    "fields": fields.attempt,
    "settings": settings.attempt,
    "rdf": rdf.attempt,
    "dblp": dblp.attempt,
}
SLOWEST_SECONDS = 10


class TooSlow(BaseException):
    """Not an Exception, so that nothing on the way takes it for bad input."""


def _give_up(*_):
    raise TooSlow


def run(target: str, seeds: range, seconds: float) -> int:
    """Try seeds for so many CPU seconds; gives the number of different faults."""
    faults, tried = set(), 0
    deadline = time.process_time() + seconds
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder:
            signal.setitimer(signal.ITIMER_VIRTUAL, SLOWEST_SECONDS)
            try:
                TARGETS[target](random.Random(seed), Path(folder))
            except (Exception, TooSlow) as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                if (fault := (type(error), place.filename, place.lineno)) not in faults:
                    faults.add(fault)
                    print(f"\npython -m fuzz {target} --seed {seed} --seconds 0")
                    traceback.print_exc(limit=-3, chain=False, file=sys.stdout)
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        tried += 1
        if time.process_time() > deadline:
            break
    print(f"{target}: {tried:,} inputs, {len(faults)} faults", flush=True)
    return len(faults)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)}; default: all")
    parser.add_argument("--seconds", type=float, default=120, help="CPU time for each target")
    parser.add_argument("--seed", type=int, default=random.randrange(10**9), help="the first seed")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - TARGETS.keys():
        parser.error(f"no such target: {', '.join(sorted(unknown))}")
    signal.signal(signal.SIGVTALRM, _give_up)
    seeds = range(arguments.seed, sys.maxsize)
    faults = sum(run(target, seeds, arguments.seconds) for target in arguments.targets or TARGETS)
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
