"""RDF as plain strings and dicts: the form in which every stage passes statements on."""
