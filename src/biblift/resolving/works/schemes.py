"""The identifiers that join works: mappings/identifiers.yml."""

from functools import cache
from typing import NamedTuple

from biblift.files import MAPPINGS
from biblift.reading.yaml_file import load_yaml


class Scheme(NamedTuple):
    name: str
    of_preprint: bool


@cache
def schemes() -> dict[str, Scheme]:
    table = load_yaml(MAPPINGS / "identifiers.yml")
    return {str(key): Scheme(str(x["name"]), "ofPreprint" in x) for key, x in table.items()}


def scheme_of(identifier: str) -> Scheme | None:
    return schemes().get(identifier.partition(":")[0])
