"""Moved to biblift.pushing.sync."""

from biblift.pushing.sync import Pushed

__all__ = ["Pushed"]
