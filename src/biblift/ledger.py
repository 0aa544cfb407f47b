"""Moved to biblift.files.database."""
