"""The stages strung together as tasks over partitions."""
