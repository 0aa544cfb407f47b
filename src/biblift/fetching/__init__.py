"""Fetch: records come from a source's API into a folder that is valid input at every moment."""
