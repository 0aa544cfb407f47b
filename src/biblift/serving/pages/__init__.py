"""The web pages: what each shows is gathered here, and laid out by the templates."""
