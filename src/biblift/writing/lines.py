"""N-Triples and N-Quads."""

from biblift.rdf.terms import Description, term_of
from biblift.writing.spelling import Spellings


class Lines:
    head = separator = foot = ""

    def __init__(self, graph: str | None) -> None:
        self._end = f" {graph} .\n" if graph else " .\n"
        self._predicates = Spellings(lambda key: f" {term_of(key)} ")

    def block(self, description: Description) -> str:
        predicates, end = self._predicates, self._end
        parts: list[str] = []
        for subject, node in description.items():
            for key, terms in node.items():
                predicate = predicates[key]
                for term in terms:
                    parts += subject, predicate, term, end
        return "".join(parts)
