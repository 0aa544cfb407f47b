"""Moved to biblift.querying.formats."""

from biblift.querying.formats import print_table

__all__ = ["print_table"]
