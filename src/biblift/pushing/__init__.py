"""Push: a remote graph is brought in step with N-Triples files, by sending the difference."""
