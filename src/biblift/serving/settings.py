"""Moved to biblift.serving."""

from biblift.serving import DEFAULTS, Limits

__all__ = ["DEFAULTS", "Limits"]
