"""Matching people without our labels, and at its worst: `python -m benchmarks.people`."""

import gzip
import json
import random
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import pyoxigraph

from benchmarks.identity import SETS, scored
from benchmarks.measuring import Figure, cost, real_lines
from tests.invented import author, crossref
from tests.support import BIBLIFT, write_lines

SOURCES = ("crossref", "openalex", "datacite")
_IDENTIFIERS = {"ORCID", "orcid", "raw_orcid", "nameIdentifiers"}
_SIGNATURE = "https://dblp.org/rdf/schema#signature"


def b_cubed(pairs):
    """F1, precision and recall, from each signature's node and true person."""
    both, found, true = Counter(pairs), Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    precision = sum(n * n / found[a] for (a, _), n in both.items()) / len(pairs)
    recall = sum(n * n / true[b] for (_, b), n in both.items()) / len(pairs)
    return 2 * precision * recall / (precision + recall), precision, recall


def _hidden(fields):
    """Without ORCIDs, and without OpenAlex's author ids, which are made with their help."""
    is_author = str(fields.get("id")).startswith("https://openalex.org/A")
    return {
        k: v for k, v in fields.items() if k not in _IDENTIFIERS and not (is_author and k == "id")
    }


def _export(records, folder, *flags):
    graph = folder / "graph.nt"
    return graph, cost(
        [*BIBLIFT, "export", records, "-o", graph, "--jobs", "1", *flags], cwd=folder
    )


def _signatures(graph):
    """Property -> signature -> value."""
    found = defaultdict(dict)
    with graph.open("rb") as lines:
        text = b"".join(line for line in lines if _SIGNATURE.encode() in line)
    for subject, predicate, value, _ in pyoxigraph.parse(text, pyoxigraph.RdfFormat.N_TRIPLES):
        found[predicate.value.removeprefix(_SIGNATURE)][subject.value] = value.value
    return found


def hidden_orcids(folder):
    lines = [line for source in SOURCES for line in real_lines(source)]
    (folder / "known.jsonl").write_bytes(b"".join(lines))
    known = _signatures(_export("known.jsonl", folder, "--match", "none")[0])
    write_lines(folder / "hidden.jsonl", [json.loads(line, object_hook=_hidden) for line in lines])
    matched = _signatures(_export("hidden.jsonl", folder, "--match", "people")[0])
    assert not matched["Orcid"], "an ORCID was not hidden"
    # A signature is judged if it has an ORCID, and the same place and name in both graphs.
    names = matched["DblpName"]
    truth = {
        s: orcid for s, orcid in known["Orcid"].items() if names.get(s) == known["DblpName"][s]
    }
    for title, nodes in (
        ("--match people", matched["Creator"]),
        ("one person for each name", names),
    ):
        f1, precision, recall = b_cubed([(nodes[each], orcid) for each, orcid in truth.items()])
        detail = f"precision {precision:.3f}, recall {recall:.3f}; {len(truth):,} signatures"
        right = _pairs((nodes[each], orcid) for each, orcid in truth.items())
        made, true = _pairs(nodes[each] for each in truth), _pairs(truth.values())
        detail += f"; {right:,} of {true:,} pairs found, {made - right:,} wrong ones"
        yield Figure(f"F1 on hidden ORCIDs, {title}", f1, detail, "")


def _pairs(groups):
    return sum(n * (n - 1) // 2 for n in Counter(groups).values())


def baselines(folder):
    for path in sorted(SETS.glob("people-*")):
        score, _ = scored(path.name, folder, "--match", "none")
        detail = f"precision {score['precision']:.3f}, recall {score['recall']:.3f}"
        yield Figure(f"F1 on `{path.name}`, one person for each name", score["f1"], detail, "")


def one_name(folder, sizes=(5_000, 50_000)):
    """Every paper has a Wei Wang, in teams of about ten papers, with real titles and names."""
    with gzip.open(SETS / "people-dblp-hard" / "records.jsonl.gz") as lines:
        real = [json.loads(line) for line in lines]
    people = [each for record in real for each in record.get("author", ()) if "given" in each]
    costs = []
    for size in sizes:
        pick = random.Random(size)
        teams = [pick.sample(people, 5) for _ in range(size // 10)]
        records = [
            crossref(
                n,
                author("Wei Wang"),
                *pick.sample(pick.choice(teams), 2),
                title=[pick.choice(real)["title"]],
            )
            for n in range(size)
        ]
        costs.append(
            _export(write_lines(folder / "one.jsonl", records), folder, "--match", "people")[1]
        )
    detail = (
        f"{costs[0].cpu:.1f} and {costs[1].cpu:.1f} CPU s; at most {costs[1].mebibytes:.0f} MiB"
    )
    yield Figure(
        f"Time, from {sizes[0]:,} to {sizes[1]:,} papers of one name",
        costs[1].cpu / costs[0].cpu,
        detail,
        "×",
    )


def figures(folder):
    for part in (hidden_orcids, baselines, one_name):
        yield from part(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for figure in figures(Path(scratch)):
            print(figure.row(), flush=True)
