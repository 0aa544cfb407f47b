"""Files on disk: the bundled data, scratch folders, and output that appears whole."""
