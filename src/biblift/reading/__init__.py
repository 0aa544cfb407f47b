"""Read: files, folders, archives and standard input become JSON records with their places.

`pieces` cuts the inputs into work, and `records` reads one piece. On the way, `streams` and
`archives` give bytes, `text` decodes them, `scanner` cuts them into JSON values by their `syntax`,
`lists` makes such values of BibTeX, RIS and tables, and `recognising` finds the records in them.
`items` has the types that pass between them.
`rdf`, behind its `rdf_guards`, and `yaml_file` read the files that hold no records.
"""
