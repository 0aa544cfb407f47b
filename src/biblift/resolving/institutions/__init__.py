"""Which institutions an affiliation names."""
