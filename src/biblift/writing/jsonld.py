"""JSON-LD: a context with the prefixes, and one line per subject."""

from collections.abc import Mapping

import orjson

from biblift.rdf.terms import Description, Node, term_of, text_of
from biblift.writing.spelling import Spellings, prefixed


class JsonLd:
    separator = ","
    foot = "\n]}\n"

    def __init__(self, prefixes: Mapping[str, str]) -> None:
        # JSON-LD takes a name as a prefix only if its IRI ends in a delimiter.
        usable = {name: iri for name, iri in prefixes.items() if name and iri[-1:] in ("/", "#")}
        self.head = f'{{"@context": {orjson.dumps(usable).decode()},\n"@graph": ['
        self._names = Spellings(lambda key: prefixed(term_of(key), usable) or term_of(key)[1:-1])

    def block(self, description: Description) -> str:
        return "".join(
            f",\n{orjson.dumps(self.node(subject, node)).decode()}"
            for subject, node in description.items()
        )

    def node(self, subject: str, node: Node) -> dict[str, object]:
        """The node object of one subject."""
        written: dict[str, object] = {"@id": identifier(subject)}
        for key, terms in node.items():
            if key == "rdf:type" and all(term[0] == "<" for term in terms):
                written["@type"] = [self._names[term] for term in terms]
            else:
                values = [self._value(term) for term in terms]
                written[self._names[key]] = values[0] if len(values) == 1 else values
        return written

    def _value(self, term: str) -> object:
        if term[0] != '"':
            return {"@id": identifier(term)}
        suffix = term[term.rindex('"') + 1 :]
        if not suffix:
            return text_of(term)
        if suffix[0] == "@":
            return {"@value": text_of(term), "@language": suffix[1:]}
        return {"@value": text_of(term), "@type": self._names[suffix[2:]]}


def identifier(term: str) -> str:
    """What `@id` holds for an IRI or a blank node."""
    return term[1:-1] if term[0] == "<" else term
