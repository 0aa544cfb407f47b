"""Moved to biblift.files."""

from biblift.files import MAPPINGS, ONTOLOGY, SHAPES

__all__ = ["MAPPINGS", "ONTOLOGY", "SHAPES"]
