"""Moved to `rdf`."""

from biblift.reading.rdf import write_ntriples as write_ntriples
