"""A project: a folder with biblift.toml, whose graph is updated for years."""
