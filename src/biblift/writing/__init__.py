"""Write: the graph as Turtle, N-Triples, N-Quads or JSON-LD, and its works as lists."""
