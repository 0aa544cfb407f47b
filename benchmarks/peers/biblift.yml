# The graph that every tool makes of the records: works, their signatures, authors and citations.
sources:
  works:
    access: works.jsonl
    fields:
      work: $(id)
      author:
        iterator: $.authorships[*]
        fields:
          signature: fn:part($(work), $(#))

mappings:
  work:
    sources: works
    s: $(work)
    po:
      - [a, dblp:Publication]
      - [dblp:title, $(title)]
      - [dblp:yearOfPublication, $(publication_year), xsd:gYear]
      - [dblp:publishedIn, $(primary_location.source.display_name)]
      - [dblp:hasSignature, $(author.signature)~iri]
      - [cito:cites, "$(referenced_works[*])~iri"]
  signature:
    sources: works
    s: $(author.signature)
    po:
      - [a, dblp:AuthorSignature]
      - [schema:position, $(author.#), xsd:integer]
      - [dblp:signatureDblpName, $(author.raw_author_name)]
      - [dblp:signatureCreator, $(author.author.id)~iri]
  person:
    sources: works
    s: $(author.author.id)
    po:
      - [a, dblp:Person]
      - [dblp:creatorName, $(author.author.display_name)]
      - [schema:identifier, $(author.author.orcid)]
