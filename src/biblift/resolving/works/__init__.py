"""Which records are of one work: sketches meet in blocks, pairs are scored, and clusters join."""
