"""How well `--link-dblp` finds works without their DOIs: `python -m benchmarks.finding`.

Real records of Crossref and OpenAlex lose their DOIs. dblp's records of the same DOIs, and further
ones as decoys, are written as RDF. In the last run dblp lacks the right records.
"""

import gzip
import json
import os
import re
import tempfile
from pathlib import Path

import httpx

from tests.invented import Exported
from tests.servers import oxigraph_server
from tests.support import SHARED

DATA = SHARED / "data"
RECORD, SCHEMA = "https://dblp.org/rec/", "https://dblp.org/rdf/schema#"
KINDS = {"Journal": "Article", "Conference": "Inproceedings", "Informal": "Informal"}
FIELDS = {
    "title": "title",
    "year": "yearOfPublication",
    "pages": "pagination",
    "venue": "publishedIn",
    "volume": "publishedInJournalVolume",
    "number": "publishedInJournalVolumeIssue",
}


def rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def decoys():
    files = [DATA / "records" / "dblp-search.jsonl.gz", *DATA.glob("identity/preprints-dblp/*.gz")]
    for info in (hit["info"] for file in files for hit in rows(file) if "info" in hit):
        names = info.get("authors", {}).get("author", [])
        if (kind := KINDS.get(info["type"].split()[0])) and isinstance(names, list):
            names = [each["text"] if isinstance(each, dict) else each for each in names]
            yield info | {"type": kind, "authors": names}


def triples(record):
    term = f"<{RECORD}{record['key']}>"
    yield f"{term} <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <{SCHEMA}{record['type']}> .\n"
    for field, name in FIELDS.items():
        if isinstance(value := record.get(field), str):
            yield f"{term} <{SCHEMA}{name}> {json.dumps(value, ensure_ascii=False)} .\n"
    for ordinal, name in enumerate(record["authors"], 1):
        signature = f"<{RECORD}{record['key']}#{ordinal}>"
        yield f"{term} <{SCHEMA}hasSignature> {signature} .\n"
        yield f'{signature} <{SCHEMA}signatureOrdinal> "{ordinal}" .\n'
        yield f"{signature} <{SCHEMA}signatureDblpName> {json.dumps(name, ensure_ascii=False)} .\n"


def without_doi(pair, number):
    """Crossref's record needs a DOI, so it gets one that dblp's records cannot have."""
    text = re.sub(re.escape(pair["doi"]), "", json.dumps(pair["record"]), flags=re.IGNORECASE)
    record = json.loads(text.replace('"https://doi.org/"', "null"))
    return record | {"DOI": f"10.5555/{number}"} if pair["source"] == "crossref" else record


def links(works, place):
    """The key of each linked record, by the source's id of the work."""
    graph = Exported(works, link_dblp=place, keep_iris=True, match="works")
    return {
        node["prov:wasDerivedFrom"][0].rpartition("/")[2]: alias.removeprefix(RECORD)
        for node in graph.values()
        for alias in node.get("owl:sameAs", ())
        if alias.startswith(RECORD) and node.get("prov:wasDerivedFrom")
    }


def main():
    pairs = rows(DATA / "dblp" / "pairs.jsonl.gz") + rows(DATA / "dblp" / "pairs-wide.jsonl.gz")
    right = {pair["dblp"]["key"]: pair for pair in pairs}
    works = [without_doi(pair, number) for number, pair in enumerate(right.values())]
    ids = [(each.get("DOI") or each["id"]).rpartition("/")[2] for each in works]
    truth = dict(zip(ids, right, strict=True))
    others = {each["key"]: each for each in decoys() if each["key"] not in right}
    lacking = "".join(line for each in others.values() for line in triples(each))
    whole = lacking + "".join(line for each in right.values() for line in triples(each["dblp"]))
    print(f"{len(works)} works, {len(others)} decoys\n| dblp | Found | Wrong |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, oxigraph_server(None) as server:
        os.environ["BIBLIFT_CACHE"] = folder
        Path(folder, "whole.nt").write_text(whole, "utf-8")
        Path(folder, "lacking.nt").write_text(lacking, "utf-8")
        headers = {"Content-Type": "application/n-triples"}
        httpx.put(f"{server}/store?default", content=whole, headers=headers, timeout=60)
        for title, place in [
            ("a dump", Path(folder, "whole.nt")),
            ("an endpoint", f"{server}/query"),
            ("the decoys alone", Path(folder, "lacking.nt")),
        ]:
            found = links(works, place)
            wrong = {name: key for name, key in found.items() if truth[name] != key}
            print(f"| {title} | {len(found) - len(wrong)} | {len(wrong)} |", flush=True)
            for name, key in wrong.items():
                print(f"  {truth[name]} was taken for {key}")


if __name__ == "__main__":
    main()
