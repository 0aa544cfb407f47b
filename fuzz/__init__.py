"""Longer runs of random input than the tests can afford: ``python -m fuzz --help``."""
