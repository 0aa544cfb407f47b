"""Review: the report's page on loopback, saving each answer to a file and rebuilding on request."""
