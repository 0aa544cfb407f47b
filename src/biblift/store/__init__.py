"""Store: N-Triples files become an on-disk Oxigraph snapshot that nobody writes to again."""
