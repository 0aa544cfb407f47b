"""Which works of the graph a work cites: by identifier, or by the text of a reference."""
