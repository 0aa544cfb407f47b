"""What passes between the stages: `Version`, `Work` and `Links`, and their parts."""
