"""Which works are preprints of published ones, or versions of a dataset."""
