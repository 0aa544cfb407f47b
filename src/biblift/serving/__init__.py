"""Serve: a SPARQL endpoint, linked data and web pages over a store.

The server's own process only speaks HTTP. Whatever touches the graph is a task for a worker
process, which can be stopped; those modules import nothing of the web framework.
"""
