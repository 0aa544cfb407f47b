version: 1
merge:
  precedence: [openalex, crossref]
  except:
    dblp:title: [crossref, openalex]
    creators: [crossref, openalex]
  union: [lift:alias, lift:identifier, prov:wasDerivedFrom]
  depends:
    dblp:pagination: dblp:yearOfPublication
  compare:
    dblp:title: heading
