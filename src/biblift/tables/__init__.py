"""Typed rows on disk, read back by key in bounded memory. Knows no bibliography."""
