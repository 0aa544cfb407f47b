"""RML in Turtle: the front end for both vocabularies, and the writer."""
