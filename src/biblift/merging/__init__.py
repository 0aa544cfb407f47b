"""Merge: the records of one work become a `Work`, with dblp's values and the user's corrections."""
