"""maplib, with the records flattened in Polars. Only the used fields are parsed."""

import polars as pl
from maplib import Model

TEXT = pl.String
AUTHOR = pl.Struct({"id": TEXT, "display_name": TEXT, "orcid": TEXT})
SCHEMA = {
    "id": TEXT,
    "title": TEXT,
    "publication_year": pl.Int64,
    "primary_location": pl.Struct({"source": pl.Struct({"display_name": TEXT})}),
    "authorships": pl.List(pl.Struct({"raw_author_name": TEXT, "author": AUTHOR})),
    "referenced_works": pl.List(TEXT),
}
TEMPLATES = """
@prefix cito: <http://purl.org/spar/cito/> .
@prefix dblp: <https://dblp.org/rdf/schema#> .
@prefix ex: <https://example.org/> .
@prefix schema: <http://schema.org/> .
ex:Work [ottr:IRI ?id, ? xsd:string ?title, ? xsd:gYear ?year, ? xsd:string ?venue] :: {
  ottr:Triple(?id, rdf:type, dblp:Publication), ottr:Triple(?id, dblp:title, ?title),
  ottr:Triple(?id, dblp:yearOfPublication, ?year), ottr:Triple(?id, dblp:publishedIn, ?venue) } .
ex:Citation [ottr:IRI ?id, ottr:IRI ?cited] :: { ottr:Triple(?id, cito:cites, ?cited) } .
ex:Signature [ottr:IRI ?id, ottr:IRI ?signature, xsd:integer ?position, ? xsd:string ?name,
              ? ottr:IRI ?person] :: {
  ottr:Triple(?id, dblp:hasSignature, ?signature),
  ottr:Triple(?signature, rdf:type, dblp:AuthorSignature),
  ottr:Triple(?signature, schema:position, ?position),
  ottr:Triple(?signature, dblp:signatureDblpName, ?name),
  ottr:Triple(?signature, dblp:signatureCreator, ?person) } .
ex:Person [ottr:IRI ?id, ? xsd:string ?display_name, ? xsd:string ?orcid] :: {
  ottr:Triple(?id, rdf:type, dblp:Person), ottr:Triple(?id, dblp:creatorName, ?display_name),
  ottr:Triple(?id, schema:identifier, ?orcid) } .
"""


def filled(text):
    return text.replace("", None)


def main():
    works = pl.read_ndjson("works.jsonl", schema=SCHEMA)
    model = Model()
    model.add_template(TEMPLATES)
    venue = pl.col("primary_location").struct["source"].struct["display_name"]
    year = pl.col("publication_year").cast(TEXT)
    model.map(
        "https://example.org/Work",
        works.select("id", filled(pl.col("title")), year=year, venue=filled(venue)),
    )
    cited = works.select("id", cited="referenced_works").explode("cited").drop_nulls()
    model.map("https://example.org/Citation", cited)
    authorships = (
        works.select("id", "authorships", position=pl.int_ranges(pl.col("authorships").list.len()))
        .explode("authorships", "position")
        .drop_nulls("position")
        .unnest("authorships")
    )
    signatures = authorships.select(
        "id",
        "position",
        signature=pl.format("{}#{}", "id", "position"),
        name=filled(pl.col("raw_author_name")),
        person=pl.col("author").struct["id"],
    )
    model.map("https://example.org/Signature", signatures)
    people = authorships.select("author").unnest("author").drop_nulls("id")
    model.map("https://example.org/Person", people.with_columns(filled(pl.all())))
    model.write("out.nt", format="ntriples")


if __name__ == "__main__":
    main()
