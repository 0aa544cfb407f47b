"""Moved to biblift.pushing.sync."""

from collections.abc import Collection
from typing import Any

from biblift.pushing import sync as moved

Manner, sync = moved.PushOptions, moved.sync


def Wanted(*, ruins: Collection[str], **fields: Any) -> moved.Wanted:  # noqa: N802
    return moved.Wanted(suspect_files=ruins, **fields)
