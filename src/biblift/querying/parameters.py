"""Moved to biblift.querying.preparing."""

from biblift.querying.preparing import Value, bind

__all__ = ["Value", "bind"]
