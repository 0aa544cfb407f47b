"""Resolve: all works together decide who signed, where a work appeared, and what it cites.

Each module has rows that works give, a function that decides from the rows of one key or cluster,
and a class that gives a work its share of the decisions.
"""
