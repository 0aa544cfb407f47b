# The identifiers, beside the DOI, that join records into one work. Each key is the scheme by which
# a mapping states it in lift:identifier, as in "pmid:123". Two of one scheme keep works apart.
pmid: {name: PMID}
pmcid: {name: PMCID}
dblp-record: {name: dblp key}
# A preprint and its published versions all have the preprint's id. So it joins only records of one
# type, and links the others to the preprint.
arxiv: {name: arXiv id, ofPreprint: true}
