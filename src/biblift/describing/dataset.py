"""What the graph says of itself, in VoID and DCAT."""

from collections.abc import Mapping

from pyoxigraph import NamedNode

from biblift.describing.entities import Mention
from biblift.errors import UsageError, did_you_mean
from biblift.rdf.terms import PREFIXES, literal, term_of

_VOID, _DCAT = "http://rdfs.org/ns/void#", "http://www.w3.org/ns/dcat#"
_FIELDS = ("title", "description", "publisher", "licence")


def checked_dataset(given: Mapping[str, object]) -> dict[str, str]:
    """The user's fields, with either spelling of "licence"."""
    fields = {}
    for written, value in given.items():
        name = "licence" if written == "license" else written
        if name not in _FIELDS:
            hint = did_you_mean(name, _FIELDS) or f"; it has {', '.join(_FIELDS)}"
            raise UsageError(f'the dataset has no "{name}"{hint}')
        if not isinstance(value, str) or not value.strip():
            raise UsageError(f"the dataset's {written} takes a text")
        fields[name] = value.strip()
    try:
        NamedNode(fields.get("licence", "urn:none"))
    except ValueError:
        example = "https://creativecommons.org/publicdomain/zero/1.0/"
        raise UsageError(f"the dataset's licence takes an IRI, such as {example}") from None
    return fields


def dataset_mentions(fields: Mapping[str, str], base: str) -> list[Mention]:
    node = {"rdf:type": [f"<{_VOID}Dataset>", f"<{_DCAT}Dataset>"]}
    mentions = [Mention(f"<{base}dataset>", (0, 0), node)]
    node |= {f"dct:{name}": [literal(fields[name])] for name in _FIELDS[:2] if name in fields}
    if "publisher" in fields:
        name = [literal(fields["publisher"])]
        publisher = {"rdf:type": [term_of("dct:Agent")], "rdfs:label": name, "schema:name": name}
        node["dct:publisher"] = [f"<{base}dataset/publisher>"]
        mentions.append(Mention(node["dct:publisher"][0], (0, 0), publisher))
    if "licence" in fields:
        node["dct:license"] = [f"<{fields['licence']}>"]
    node[f"<{_VOID}uriSpace>"] = [literal(base)]
    node[f"<{_VOID}vocabulary>"] = [f"<{PREFIXES['dblp']}>"]
    return mentions
