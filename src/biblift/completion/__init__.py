"""Complete: a work's core facts become dblp's statements."""
