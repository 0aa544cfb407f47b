"""Moved to `records`."""

from biblift.reading.records import whole_records as whole_records
