"""Merge: the newest version per source, then one work from all its records."""
