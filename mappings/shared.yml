# Rules that several sources use. Each reads the parameters that it `needs` and those that it
# `takes`, if they are given: under `with`, or as fields of the same names.
version: 2
biblift:
  tables:
    crossrefVerdicts:
      {retraction: retracted, withdrawal: retracted, removal: retracted, reinstatement: reinstated}
shared:
  creators:
    needs: [pub, fullName]
    takes: [orcid, surname, authorId, isGroup]
    fields: {role: author, relation: lift:authorOf, rank: $(#)}
    condition: fn:present($(fullName))
    s: fn:part($(pub), $(role), $(rank))
    po:
      $(relation): $(pub)~iri
      lift:position: $(rank)
      lift:name: $(fullName)
      lift:orcid: $(orcid)
      lift:authorId: $(authorId)
      lift:group: true if $(isGroup)
      schema:familyName: fn:familyName($(fullName), $(surname))

  # For use inside `creators`.
  affiliations:
    needs: [label]
    takes: [rorId]
    s: fn:part($(pub), $(role), $(rank), $(#))
    po:
      lift:affiliationOf: fn:part($(pub), $(role), $(rank))~iri
      lift:name: $(label)
      lift:ror: $(rorId)

  funders:
    extras: true
    needs: [pub, funderName]
    fields:
      funderId: ""
      funderIri: fn:funder($(funderName), $(funderId))
    s: $(funderIri)
    po:
      a: schema:Organization
      schema:name: fn:label($(funderName))
    mappings:
      work: {s: $(pub), po: {schema:funder: $(funderIri)~iri}}

  citationCount:
    extras: true
    needs: [pub, count]
    fields:
      counter: fn:part($(pub), "citations")
    condition: fn:count($(count))
    s: $(counter)
    po:
      a: schema:InteractionCounter
      schema:name: citations
      schema:userInteractionCount: fn:head(fn:count($(count)))~xsd:integer
    mappings:
      work: {s: $(pub), po: {schema:interactionStatistic: $(counter)~iri}}

  # The rest reads Crossref's keys, which doi.org also puts into CSL-JSON.
  crossrefLinks:
    needs: [pub, doi]
    takes: [heading]
    s: $(pub)
    po:
      # A work that updates another is a notice; one that updates itself is still the work.
      schema:genre: fn:head(fn:lookup("genres", fn:slug($(update-to[*].type))))
        if $(update-to[0].DOI) and $(doi) not in [fn:doi($(update-to[*].DOI))]
        and not fn:isRetractedTitle($(heading))
      lift:cites: fn:citedDois($(reference[*].DOI))
      lift:preprintOf: fn:citedDois($(relation.is-preprint-of[?@['id-type'] == 'doi'].id))
      lift:hasPreprint: fn:citedDois($(relation.has-preprint[?@['id-type'] == 'doi'].id))
    mappings:
      updated:
        for: $(updated-by)
        with:
          verdict: fn:lookup("crossrefVerdicts", fn:lowerCase($(type)))
          day: fn:extract($(updated.date-time), '^[0-9-]{10}') else fn:date($(updated.date-parts))
        po:
          lift:notice: fn:concat($(verdict), " ", $(day) else "undated", " ", $(doi))
          lift:retracted: true if $(verdict) == "retracted"
      # A retraction can also take the work's place, and then updates its own DOI. Some retracted
      # works list their notice here too, which they do not retract.
      updates:
        for: $(update-to)
        with:
          verdict: fn:lookup("crossrefVerdicts", fn:lowerCase($(type)))
          day: fn:extract($(updated.date-time), '^[0-9-]{10}') else fn:date($(updated.date-parts))
          target: fn:doi($(DOI)) if $(verdict)
        condition: $(target) == $(doi) or not fn:isRetractedTitle($(heading))
        po:
          lift:notice: fn:concat($(verdict), " ", $(day) else "undated", " ", $(target))
      references:
        references: true
        for: $(reference)
        condition: not $(DOI)
        s: fn:part($(pub), "reference", $(#))
        po:
          lift:referenceOf: $(pub)~iri
          lift:position: $(#)
          # biblift itself cleans the few references that it shows.
          lift:text: $(unstructured)
          lift:name: $(author)
          lift:year: fn:year($(year))
          lift:volume: $(volume)
          lift:page: $(first-page)
          # Publishers put a paper's or a book's title in any of these three.
          lift:title: $(article-title) else $(volume-title) else $(series-title)
          lift:container: $(journal-title)
            else ($(volume-title) else $(series-title)) if $(article-title)

  crossrefExtras:
    extras: true
    needs: [pub, terms]
    s: $(pub)
    po:
      schema:abstract: fn:abstract(fn:head($(abstract)))
      schema:inLanguage: fn:language(fn:head($(language)))
      schema:keywords: fn:label($(terms))
      dct:license: fn:url($(license[*].URL))~iri
    mappings:
      funders:
        use: funders
        for: $(funder)
        with:
          funderName: $(name)
          funderId: fn:head($(id[?@['id-type'] == 'ROR'].id)) else $(DOI)
      citations: {use: citationCount, with: {count: $(is-referenced-by-count)}}
