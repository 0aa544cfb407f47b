"""The pipeline: which stage follows which."""

from collections.abc import Iterator
from pathlib import Path

from biblift.pipeline import rejects
from biblift.pipeline.run import Run
from biblift.pipeline.steps.join_links import answer_questions, harvest_dblp, join_venues
from biblift.pipeline.steps.map_records import choose_versions, map_piece
from biblift.pipeline.steps.merge_works import merge_works
from biblift.pipeline.steps.write_graph import check_graph, write_things, write_works


def accept_works(run: Run) -> None:
    """Read, map, merge, complete and validate. Afterwards every record's fate is known."""
    run.stage("Reading", map_piece, run.pieces())
    run.stage("Choosing versions", choose_versions, run.shuffle("versions").partitions())
    run.shuffle("versions").discard()
    dblp = None
    if run.setup.link_dblp and run.files("dois"):
        run.stage("Asking dblp", harvest_dblp, [run.files("dois")])
        dblp = run.files("dblp")[0]
    run.stage("Merging", merge_works, [(each, dblp) for each in run.shuffle("works").partitions()])
    run.shuffle("works").discard()


def rejected_parts(run: Run) -> Iterator[Path]:
    """The parts of the rejects file."""
    shares = rejects.by_piece(run.shuffle("rejects"), run.planned)
    return run.parts("Keeping rejects", rejects.write_rejects, shares, "rejected")


def graph_parts(run: Run) -> Iterator[Path]:
    """Link and write the accepted works. Each part of the text comes as soon as it is ready."""
    for piece in run.planned:
        piece.discard()
    run.stage("Linking", answer_questions, run.shuffle("questions").partitions())
    run.shuffle("questions").discard()
    run.stage("Joining venues", join_venues, [run.files("evidence")])
    answers, renames = run.shuffle("answers"), run.files("renames")[0]
    partitions = zip(run.files("accepted"), run.shuffle("works").partitions(), strict=True)
    shares = [(file, answers.between(p.start, p.stop), renames) for file, p in partitions]
    parts = run.parts("Writing works", write_works, shares, "part")
    for part, (accepted, _, _) in zip(parts, shares, strict=True):
        accepted.unlink(missing_ok=True)
        yield part
    things = run.shuffle("things").partitions()
    yield from run.parts("Writing creators and venues", write_things, things, "part")
    # Whoever keeps the findings checks the whole graph anyway.
    if run.tools.checker.needs_graph and not run.setup.keep_findings:
        run.stage("Checking the graph", check_graph, [run.files("triples")])
