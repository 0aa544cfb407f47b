"""The compiler: rules become nodes, nodes become loops, and a sink takes the statements."""
