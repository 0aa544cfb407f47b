"""Messages for shapes that bring none. Each reads on from the name of the focus node."""

import re
from collections.abc import Sequence

from biblift.rdf.terms import text_of
from biblift.validation.literals import language_of
from biblift.validation.model import Constraint, Shape
from biblift.validation.paths import as_sparql
from biblift.validation.shape_graph import brief

_ABOUT_ALL_VALUES = {
    "minCount": "has fewer than {argument} values of {path}",
    "maxCount": "has more than {argument} values of {path}",
    "qualifiedMinCount": "has fewer than {argument} values of {path} that conform to {shapes}",
    "qualifiedMaxCount": "has more than {argument} values of {path} that conform to {shapes}",
    "uniqueLang": "has two values of {path} in one language",
    "hasValue": "lacks the value {argument} of {path}",
    "equals": "has different values for {path} and {argument}",
}
_ABOUT_ONE_VALUE = {
    "class": "is not of the class {argument}",
    "datatype": "is not a well-formed {argument}",
    "nodeKind": "is not {argument}",
    "minExclusive": "is not greater than {argument}",
    "minInclusive": "is not at least {argument}",
    "maxExclusive": "is not less than {argument}",
    "maxInclusive": "is not at most {argument}",
    "minLength": "is shorter than {argument} characters",
    "maxLength": "is longer than {argument} characters",
    "pattern": "does not match the pattern {argument}",
    "languageIn": "is not in one of the languages {argument}",
    "in": "is not one of {argument}",
    "disjoint": "is also a value of {argument}",
    "lessThan": "is not less than its {argument}",
    "lessThanOrEquals": "is not at most its {argument}",
    "node": "does not conform to {shapes}",
    "not": "conforms to {shapes}, which is ruled out",
    "and": "does not conform to all of the required shapes",
    "or": "conforms to none of the allowed shapes",
    "xone": "does not conform to exactly one of the allowed shapes",
}
_KINDS = {"<": "an IRI", "_": "a blank node", '"': "a literal"}
_MOST_LISTED = 8


def message_for(shape: Shape, constraint: Constraint, unwanted_key: str | None) -> str:
    """The message of a finding. That of a closed shape names the property that it rules out."""
    if unwanted_key is not None:
        return f"{shape.message or 'has a property that its shape rules out'}: {unwanted_key}"
    if shape.message is not None:
        return shape.message
    name, argument, shapes = constraint
    path = "the node itself" if shape.path is None else brief_path(as_sparql(shape.path))
    if (name, argument) == ("minCount", 1):
        return f"has no {path}"
    if (name, argument) == ("maxCount", 0):
        return f"must not have {path}"
    if (name, argument) == ("maxCount", 1):
        return f"has more than one {path}"
    template = _ABOUT_ALL_VALUES.get(name) or _ABOUT_ONE_VALUE[name]
    if name in _ABOUT_ONE_VALUE and shape.path is not None:
        template = "has a value of {path} that " + template
    named = brief(shapes[0].term) if shapes and shapes[0].term[0] == "<" else "the given shape"
    return template.format(path=path, argument=_shown(constraint), shapes=named)


def preferred_message(messages: Sequence[str]) -> str | None:
    """The text of the message without a language, else of the English one, else of the first."""

    def rank(message: str) -> tuple[bool, bool, str]:
        language = language_of(message)
        return bool(language), not language.startswith("en"), message

    return text_of(min(messages, key=rank)) if messages else None


def brief_path(path: str) -> str:
    """A path in SPARQL's syntax, with our prefixes."""
    return re.sub("<[^>]+>", lambda match: brief(match[0]), path)


def _shown(constraint: Constraint) -> str:
    name, argument, _ = constraint
    if name == "nodeKind":
        return " or ".join(_KINDS[start] for start in argument)
    if name == "pattern":
        return str(argument.pattern).replace(r"\Z", "$")[:200]
    if name in ("in", "languageIn"):
        listed = [brief(term) for term in sorted(argument) if term]
        return ", ".join(listed[:_MOST_LISTED]) + (", …" if listed[_MOST_LISTED:] else "")
    return brief(argument) if isinstance(argument, str) else str(argument)
