"""The steps that tasks do, each on its share of a stage's input."""
