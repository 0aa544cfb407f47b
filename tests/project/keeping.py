"""A project in a folder, kept through the command line."""

import json
import random

import pyoxigraph as ox

from tests.invented import author, crossref
from tests.support import run, write_lines

BASE = "https://library.example/graph/"
KINDS = ("added", "removed", "changed", "joined", "split")

_WORDS = (
    "moss ferns lichen spores tundra basalt delta canopy drought pollen estuary orchids peat kelp"
    " glacier savanna nitrogen beetles aquifer reef sediment monsoon fungi larvae prairie"
)


def title(number):
    """Unlike any other number's."""
    return " ".join(random.Random(number).sample(_WORDS.split(), 6)).capitalize()


def paper(number, *authors, **fields):
    authors = authors or [author(f"Ada Number{chr(97 + number % 26)}", number % 26 + 1)]
    return crossref(f"p{number}", *authors, **{"title": [title(number)]} | fields)


def iri(number):
    return f"{BASE}rec/doi/10.5555/p{number}"


def triples(text, format=ox.RdfFormat.TURTLE):
    return {str(quad.triple) for quad in ox.parse(text, format)}


class Folder:
    def __init__(self, path):
        self.path = path
        path.mkdir(exist_ok=True)

    def __truediv__(self, name):
        return self.path / name

    def run(self, *arguments, status=0):
        done = run(*arguments, cwd=self.path)
        assert done.returncode == status, done.stderr
        return done

    def init(self, *arguments):
        self.run("init", "--base", BASE, *arguments)
        return self

    def set(self, line):
        """Put a key in the settings, or a section after them."""
        file = self / "biblift.toml"
        key = line.partition("=")[0]
        kept = [each for each in file.read_text().split("\n") if not each.startswith(key)]
        file.write_text("\n".join([*kept, line] if line[0] == "[" else [line, *kept]))

    def save(self, name, records):
        write_lines(self / "records" / name, records)

    def update(self, *flags, status=0):
        return self.run("update", *flags, status=status)

    def changes(self, *flags):
        return json.loads(self.run("changes", "--format", "json", *flags).stdout)

    def changed(self, *flags):
        """The publications of each kind of change that there is."""
        changes = self.changes(*flags)
        return {x: {each["publication"] for each in changes[x]} for x in KINDS if changes[x]}

    def graph(self):
        return triples((self / "graph.ttl").read_bytes())

    def files(self, *without):
        """All but the kept build, and what a killed run leaves for the next to remove."""
        found = (each.relative_to(self.path) for each in self.path.rglob("*") if each.is_file())
        return {
            each.as_posix(): (self / each).read_bytes()
            for each in found
            if not any(x.startswith((".biblift", ".git")) or x in without for x in each.parts)
        }
