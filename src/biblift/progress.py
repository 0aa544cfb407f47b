"""How a long step tells how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, float, float | None], None]
"""Told the current step's name, how much of it is done, and of how much if that is known."""


def untold(_step: str, _done: float, _total: float | None) -> None:
    """The progress that nobody watches."""
