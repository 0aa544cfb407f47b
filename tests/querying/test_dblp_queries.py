"""The queries that people run on dblp, over the invented library. SERVICE is always refused."""

import json
import re
from datetime import date

import pytest

from biblift.errors import UsageError
from biblift.querying.hints import hints, notes_on
from biblift.store.snapshot import Snapshot
from tests.querying.answers import answer
from tests.store.library import ADA, BASE, records
from tests.support import SHARED, needs_shared, run, write_lines

pytestmark = needs_shared

# Ours in place of dblp's: the people and papers in the order in which a query names them.
PEOPLE = [ADA, f"{BASE}pid/orcid/0000-0001-5109-3700"]
PAPERS = [f"{BASE}rec/doi/10.5555/{name}" for name in ("leaves", "stems", "roots")]
NAMES = {
    r"SIGIR|INFOCOM": "CIR",
    r"IEEE Syst\. J\.": "Exemplaria",
    r"David Sena Oliveira|Hannah Bast|(?<=\")mich(?=\")": "Ada Example",
    r"M\.\*D\.\*": "A.*E.*",
    r"NFDI4DS Gateway and Portal|Bridge-Generate: [\w ]+": "Leaves at Scale",
    r"Transactions on Graph Data and Knowledge \(TGDK\)|The Web Conference \(WWW\)": "CIR",
    r"10\.1007/978-3-540-76298-0_52": "10.5555/ROOTS",
}
FACTS_THAT_WE_LACK = ("omid", "cito:Citation", "cito:hasCit", "#wikidata", "dblp:relatedStream")


def queries():
    path = SHARED / "data" / "dblp" / "queries.jsonl"
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dblp-queries")
    works = records()[:3]
    for author in works[2]["author"]:
        if author["given"] == "Bo":
            works[2]["author"] = [*works[2]["author"][::2], {**author, "ORCID": PEOPLE[1][-19:]}]
    works[2]["author"][-1]["affiliation"] = [{"name": "Sample Institute"}]
    this_year = {"DOI": "10.5555/new", "issued": {"date-parts": [[date.today().year]]}}
    thesis = {
        "DOI": "10.5555/thesis",
        "type": "dissertation",
        "issued": {"date-parts": [[1936]]},
        "institution": [{"name": "Example University"}],
    }
    works += [works[2] | this_year, works[0] | thesis]
    run("load", write_lines(folder / "works.jsonl", works), "--store", folder / "store")
    return Snapshot(folder / "store")


def with_ours(text):
    for kind, ours in (("pid", PEOPLE), ("rec", PAPERS)):
        theirs = dict.fromkeys(re.findall(f"<https://dblp.org/{kind}/[^>]+>", text))
        for old, new in zip(theirs, ours, strict=False):
            text = text.replace(old, f"<{new}>")
    for pattern, name in NAMES.items():
        text = re.sub(pattern, name, text)
    return text


@pytest.mark.parametrize("case", queries(), ids=lambda case: case["question"][:40])
def test_a_dblp_query_is_answered_or_clearly_refused(snapshot, case):
    text = with_ours(case["query"])
    if not case["parses_in_oxigraph"]:
        with pytest.raises(UsageError, match=r"^query:\d+:\d+: (unknown prefix|syntax error)"):
            answer(text, snapshot.graph)
        return
    answer(case["query"], snapshot.graph)
    rows = answer(text, snapshot.graph)
    if any(fact in text for fact in FACTS_THAT_WE_LACK):
        notes = notes_on(text, snapshot.graph, BASE, empty=False)
        assert any("OpenCitations" in note for note in notes) == ("cito:" in text)
        assert not any(cell.startswith(BASE) for row in rows for cell in row)
    elif isinstance(rows, bool):
        assert rows == ("NOT EXISTS" not in text)
    else:
        assert not hints(text)
        assert any(cell not in ("", "0") for row in rows for cell in row)
