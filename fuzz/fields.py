"""Records with several spoilt fields export, parse and add up."""

from pathlib import Path
from random import Random

from tests.reading.mutations import fields, numbered, replaced
from tests.reading.test_any_field import ONE_OF_EACH, SAMPLES, TRICKY, exported

RECORDS = 300


def attempt(chance: Random, _folder: Path) -> None:
    records = []
    for number in range(RECORDS):
        # Numbers repeat, so that spoilt records are merged with each other too.
        record = numbered(
            chance.choice(list(SAMPLES.values())), chance.randint(number // 2, number)
        )
        for _ in range(chance.randint(1, 3)):
            places = list(fields(record)) or [(("a",), None)]
            path, old = chance.choice(places)
            record = replaced(record, path, _new(chance, old, chance.choice(places)[1]))
        records.append(record)
    exported(records, may_split=True)


def _new(chance: Random, old: object, other: object) -> object:
    if isinstance(old, str) and chance.random() < 0.6:
        at = chance.randint(0, len(old))
        return old[:at] + chance.choice(TRICKY) * chance.choice((1, 1, 300)) + old[at:]
    return chance.choice([*ONE_OF_EACH, other, other, [old], [old, other], {"a": old}, str(old)])
