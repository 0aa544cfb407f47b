"""Moved to biblift.querying.preparing."""

from biblift.querying.preparing import bundled, resolve

__all__ = ["bundled", "resolve"]
