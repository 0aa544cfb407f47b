"""Who signed: what identifiers state, what the user declares, and what `--match people` infers."""
