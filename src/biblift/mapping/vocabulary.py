"""The namespaces that mappings are written in."""

from biblift.rdf.terms import LIFT, PREFIXES

FN = "urn:biblift:function:"
RML = "http://w3id.org/rml/"
RR = "http://www.w3.org/ns/r2rml#"
OLD_RML = "http://semweb.mmlab.be/ns/rml#"
FNML = "http://semweb.mmlab.be/ns/fnml#"
GREL = "http://users.ugent.be/~bjdmeest/function/grel.ttl#"
IDLAB = "https://w3id.org/imec/idlab/function#"
OLD_IDLAB = "http://example.com/idlab/function/"
ANNOTATION = "urn:biblift:mapping:"
PARAMETER = "urn:biblift:parameter:"
RDF_TYPE = PREFIXES["rdf"] + "type"
LANG_STRING = PREFIXES["rdf"] + "langString"

FUNCTION_PREFIXES = {"fn": FN, "grel": GREL, "idlab-fn": IDLAB}

YARRRML_PREFIXES = {
    **PREFIXES,
    **FUNCTION_PREFIXES,
    "lift": LIFT,
    "as": "https://www.w3.org/ns/activitystreams#",
    "cc": "http://creativecommons.org/ns#",
    "csvw": "http://www.w3.org/ns/csvw#",
    "dc": "http://purl.org/dc/terms/",
    "dc11": "http://purl.org/dc/elements/1.1/",
    "dcat": "http://www.w3.org/ns/dcat#",
    "dcterms": "http://purl.org/dc/terms/",
    "dqv": "http://www.w3.org/ns/dqv#",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "gr": "http://purl.org/goodrelations/v1#",
    "ldp": "http://www.w3.org/ns/ldp#",
    "oa": "http://www.w3.org/ns/oa#",
    "odrl": "http://www.w3.org/ns/odrl/2/",
    "org": "http://www.w3.org/ns/org#",
    "qb": "http://purl.org/linked-data/cube#",
    "rr": RR,
    "schema": "http://schema.org/",
    "sioc": "http://rdfs.org/sioc/ns#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "skosxl": "http://www.w3.org/2008/05/skos-xl#",
    "sosa": "http://www.w3.org/ns/sosa/",
    "ssn": "http://www.w3.org/ns/ssn/",
    "time": "http://www.w3.org/2006/time#",
    "vcard": "http://www.w3.org/2006/vcard/ns#",
    "void": "http://rdfs.org/ns/void#",
}
"""The prefixes that YARRRML need not declare."""


def function_name(iri: str) -> str:
    """A function as a mapping would write it.

    >>> function_name(FN + "first")
    'fn:first'
    """
    for prefix, namespace in FUNCTION_PREFIXES.items():
        if iri.startswith(namespace):
            return f"{prefix}:{iri.removeprefix(namespace)}"
    return iri


def local_name(iri: str) -> str:
    """What follows the last "#", "/" or ":"."""
    return iri[max(map(iri.rfind, "#/:")) + 1 :]
