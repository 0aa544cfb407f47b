"""rdflib, as people write it by hand."""

import json

from rdflib import RDF, XSD, Graph, Literal, Namespace, URIRef

DBLP = Namespace("https://dblp.org/rdf/schema#")
CITES = URIRef("http://purl.org/spar/cito/cites")
POSITION = URIRef("http://schema.org/position")
IDENTIFIER = URIRef("http://schema.org/identifier")


def main():
    graph = Graph()

    def add(subject, predicate, value, make=Literal):
        if value:
            graph.add((subject, predicate, make(value)))

    def year(value):
        return Literal(str(value), datatype=XSD.gYear, normalize=False)

    with open("works.jsonl", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            work = URIRef(record["id"])
            venue = (record.get("primary_location") or {}).get("source") or {}
            graph.add((work, RDF.type, DBLP.Publication))
            add(work, DBLP["title"], record.get("title"))
            add(work, DBLP.yearOfPublication, record.get("publication_year"), year)
            add(work, DBLP.publishedIn, venue.get("display_name"))
            for cited in record.get("referenced_works") or ():
                add(work, CITES, cited, URIRef)
            for position, authorship in enumerate(record.get("authorships") or ()):
                signature, author = URIRef(f"{work}#{position}"), authorship.get("author") or {}
                graph.add((work, DBLP.hasSignature, signature))
                graph.add((signature, RDF.type, DBLP.AuthorSignature))
                graph.add((signature, POSITION, Literal(position)))
                add(signature, DBLP.signatureDblpName, authorship.get("raw_author_name"))
                if author.get("id"):
                    person = URIRef(author["id"])
                    graph.add((signature, DBLP.signatureCreator, person))
                    graph.add((person, RDF.type, DBLP.Person))
                    add(person, DBLP.creatorName, author.get("display_name"))
                    add(person, IDENTIFIER, author.get("orcid"))
    graph.serialize("out.nt", format="nt", encoding="utf-8")


if __name__ == "__main__":
    main()
