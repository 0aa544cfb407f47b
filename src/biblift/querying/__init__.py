"""Query: SPARQL over files, a store or a remote endpoint, and the bundled queries."""
