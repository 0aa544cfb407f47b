"""Morph-KGC, over tables that DuckDB fills from one reading of the file."""

import runpy
import sys

import duckdb

TABLES = """
CREATE TABLE records AS SELECT * FROM read_json('works.jsonl', format='newline_delimited', columns={
  id: 'VARCHAR', title: 'VARCHAR', publication_year: 'VARCHAR', referenced_works: 'VARCHAR[]',
  primary_location: 'STRUCT(source STRUCT(display_name VARCHAR))',
  authorships: 'STRUCT(raw_author_name VARCHAR,
                       author STRUCT(id VARCHAR, display_name VARCHAR, orcid VARCHAR))[]'});
CREATE TABLE works AS SELECT id, coalesce(title, '') AS title,
  coalesce(publication_year, '') AS year,
  coalesce(primary_location.source.display_name, '') AS venue FROM records;
CREATE TABLE citations AS SELECT id, unnest(referenced_works) AS cited FROM records;
CREATE TABLE signatures AS SELECT id, id || '#' || (n - 1) AS signature, (n - 1)::VARCHAR AS place,
  coalesce(a.raw_author_name, '') AS written, coalesce(a.author.id, '') AS person,
  coalesce(a.author.display_name, '') AS name, coalesce(a.author.orcid, '') AS orcid
  FROM (SELECT id, unnest(authorships) AS a, generate_subscripts(authorships, 1) AS n FROM records);
DROP TABLE records;
"""

if __name__ == "__main__":
    duckdb.execute(TABLES)
    sys.argv[1:] = ["morph.ini"]
    runpy.run_module("morph_kgc", run_name="__main__")
