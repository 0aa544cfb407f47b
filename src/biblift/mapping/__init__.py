"""Map: declarative rules, compiled to Python, turn a record into statements."""
