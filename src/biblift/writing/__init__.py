"""Write: descriptions and quads become Turtle, N-Triples, N-Quads or JSON-LD."""
