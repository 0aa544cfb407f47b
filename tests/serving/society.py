"""An invented society with units, whose works are of several years, types and genres."""

from itertools import product
from typing import NamedTuple

from tests.invented import authorship, issn, openalex, orcid, work
from tests.support import write_lines

SOCIETY, INSTITUTE, LAB, COLLEGE = "05abcde12", "04ers2y35", "0530pts50", "02kkvpp62"
AT_SOCIETY = f"/describe?iri=https://ror.org/{SOCIETY}"
NAMES = {
    SOCIETY: "Fern Society",
    INSTITUTE: "Spore Institute",
    LAB: "Frond Lab",
    COLLEGE: "Moor College",
}
_PARENTS = {INSTITUTE: [SOCIETY], LAB: [INSTITUTE]}
_TYPES = {"Article": "article", "Book": "book"}


class Paper(NamedTuple):
    number: int
    year: int
    kind: str
    genre: str
    at: str

    @property
    def doi(self):
        return f"10.5555/p{self.number}"


PAPERS = [
    Paper(number, *facts)
    for number, facts in enumerate(
        product((2019, 2020, 2021, 2023), _TYPES, ("none", "review"), NAMES)
    )
]


def _record(paper):
    signed = authorship("Ida Thorn", 1, 1, (NAMES[paper.at], paper.at))
    ids = [f"https://openalex.org/I{each}" for each in (paper.at, *_PARENTS.get(paper.at, ()))]
    signed["institutions"][0] |= {"id": ids[0], "lineage": ids}
    guest = [authorship("Bo Moor", 2, None, (NAMES[COLLEGE], COLLEGE))] * (paper.at == LAB)
    journal = {"type": "journal", "display_name": "Fern Letters", "issn": [issn(1)]}
    return openalex(
        paper.number + 1,
        f"p{paper.number}",
        signed,
        *guest,
        type=_TYPES[paper.kind],
        publication_year=paper.year,
        primary_location={"source": journal} if paper.kind == "Article" else None,
        biblio={"volume": "7", "first_page": str(paper.number + 1)},
        referenced_works=["https://openalex.org/W1"] * (paper.number > 0),
    )


def write_inputs(folder):
    """The records and the settings, which `serve` finds when it runs in the folder."""
    write_lines(folder / "works.jsonl", map(_record, PAPERS))
    genres = [f'<{work(f"p{p.number}")}> s:genre "review" .' for p in PAPERS if p.genre == "review"]
    (folder / "more.ttl").write_text(f"""
        PREFIX s: <https://schema.org/>
        {" ".join(genres)}
        <{work("p0")}> s:url <https://example.org/0> ; s:isAccessibleForFree false .
        <{work("p1")}> s:url <https://example.org/1> ; s:isAccessibleForFree false, true .
    """)
    (folder / "biblift.toml").write_text(
        f'inputs = ["works.jsonl", "more.ttl"]\nours = ["{SOCIETY}", "{orcid(1)}", "nobody"]\n'
    )
