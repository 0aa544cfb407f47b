"""A score is a sum of named weights: mappings/match.yml, and users' changes to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite
from pathlib import Path
from typing import Any

from biblift.errors import UsageError, did_you_mean
from biblift.files import MAPPINGS
from biblift.matching.edges import Evidence
from biblift.reading.yaml_file import check_format_version, line_of, load_yaml

FORMAT_VERSION = "1"

Features = Mapping[str, float]
"""The name of a weight -> how much of its feature a pair has, most often 1."""


@dataclass
class Weights:
    """How the pairs of one kind are scored."""

    weights: dict[str, float] = field(default_factory=dict)
    same: float = 0.0
    """From this score on, a pair is the same."""
    doubt: float = 0.0
    """From this score on, a pair that stays apart goes to the review."""
    limits: dict[str, float] = field(default_factory=dict)

    @property
    def shortfall(self) -> str:
        """Why a pair with too low a score stays apart."""
        return f"the score is below the {self.same:g} that a join takes"

    def score(self, features: Features) -> float:
        weights = self.weights
        return sum([weights[name] * value for name, value in features.items()])

    def evidence(self, features: Features) -> Evidence:
        """What each feature adds to the score, the weightiest first."""
        weights = self.weights
        # Rounding to a whole number is several times faster than to decimals.
        parts = [(round(weights[name] * value * 100), name) for name, value in features.items()]
        ranked = sorted([(-abs(part), name, part) for part, name in parts if part])
        return tuple([(name, part / 100) for _, name, part in ranked])


def load_weights(user_files: Sequence[Path]) -> dict[str, Weights]:
    """The bundled numbers by kind, with each one that a user's file gives replaced."""
    numbers = _numbers(load_yaml(MAPPINGS / "match.yml")["match"])
    for path in user_files:
        document = load_yaml(path)
        check_format_version(document, path, FORMAT_VERSION)
        _replace(numbers, document["match"], next(key for key in document if key == "match"), path)
    return {kind: Weights(**section) for kind, section in numbers.items()}


def _numbers(section: dict[str, Any]) -> dict[str, Any]:
    return {
        str(name): _numbers(value) if isinstance(value, dict) else float(value)
        for name, value in section.items()
    }


def _replace(known: dict[str, Any], changes: Any, section: str, path: Path) -> None:
    if not isinstance(changes, dict):
        raise UsageError(f"{path}:{line_of(section)}: {section} holds some of: {', '.join(known)}")
    for name, value in changes.items():
        place = f"{path}:{line_of(name)}"
        if name not in known:
            raise UsageError(f'{place}: {section} has no "{name}"{did_you_mean(name, known)}')
        if isinstance(known[name], dict):
            _replace(known[name], value, name, path)
            continue
        try:
            known[name] = float(value)
            if not isfinite(known[name]):
                raise ValueError(value)
        except (TypeError, ValueError):
            raise UsageError(f"{place}: {name} takes a number, such as 1.5") from None
