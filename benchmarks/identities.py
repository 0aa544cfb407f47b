"""Large inputs, made by giving real Crossref records new identities."""

from itertools import count, islice
from string import ascii_lowercase
from zlib import crc32

import orjson

from tests.invented import isbn, issn, orcid

# Every fourth copy keeps its people and venues, so that some of them grow very large.
_KEEPS_NAMES = 4


def write_copies(lines, records, path):
    """Write so many records. Each round through the lines cites within itself."""
    copies = (_renamed(orjson.loads(line), copy) for copy in count() for line in lines)
    with path.open("wb") as file:
        for record in islice(copies, records):
            file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))


def _renamed(record, copy):
    for holder in (record, *record.get("reference", ())):
        if "DOI" in holder:
            holder["DOI"] += f".{copy}"
    if copy % _KEEPS_NAMES == 0:
        return record
    word = ascii_lowercase[copy // 26 % 26] + ascii_lowercase[copy % 26]

    def number(identifier, digits):
        return crc32(f"{identifier} {copy}".encode()) % 10**digits

    for person in (*record.get("author", ()), *record.get("editor", ())):
        if "family" in person:
            person["family"] += word
        if "ORCID" in person:
            person["ORCID"] = f"https://orcid.org/{orcid(number(person['ORCID'], 9))}"
        for affiliation in person.get("affiliation", ()):
            affiliation["name"] = f"{affiliation.get('name', '')} {word}"
    record["ISSN"] = [issn(number(each, 7)) for each in record.get("ISSN", ())]
    record["ISBN"] = [isbn(number(each, 8)) for each in record.get("ISBN", ())]
    record["container-title"] = [f"{title}{word}" for title in record.get("container-title", ())]
    return record
