"""Moved to biblift.pushing.endpoint."""

from biblift.pushing.endpoint import addresses

__all__ = ["addresses"]
