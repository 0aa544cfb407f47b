"""Resolve: all works together decide which are one, who signed, where, and what they cite.

Each kind has a folder. Its `stage` takes rows from the works, decides on them, and gives each work
its share of the outcome; the other modules hold the kind's own features and rules.
"""
