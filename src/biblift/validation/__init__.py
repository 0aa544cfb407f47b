"""Validate: SHACL shapes check descriptions and graphs."""
