"""Moved to `records`."""

from biblift.reading.records import values as values
