"""IRIs that last. They are given after all decisions, so the memory names and never joins.

The `file` only grows: for each record, it has every IRI that its signatures, venues and
institutions were published with. No run takes back what an earlier one noted, which is why a
withdrawn correction or a run on part of the input leaves no trace in later IRIs.
"""
