"""The YARRRML front end."""
