"""Describe: a work and its links become dblp's statements. Nothing changes them afterwards."""
