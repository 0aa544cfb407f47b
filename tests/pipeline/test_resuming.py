"""A run never resumes from files that are stale or incomplete."""

import os
import shutil

import pytest

import biblift
from biblift.tables.workfolder import new_file
from tests.invented import crossref
from tests.pipeline.test_workers import interrupt
from tests.support import write_lines


def test_an_input_of_the_same_size_and_date_is_still_seen_to_have_changed(tmp_path):
    file = write_lines(tmp_path / "works.jsonl", [crossref("a", title=["Old"])])
    before = file.stat()
    interrupt(file, tmp_path / "graph.ttl", "Merging", work_dir=tmp_path / "work")
    write_lines(file, [crossref("a", title=["New"])])
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    options = biblift.Options(work_dir=tmp_path / "work")
    biblift.export(file, tmp_path / "graph.ttl", options=options)
    assert '"New."' in (tmp_path / "graph.ttl").read_text()


def test_a_run_that_is_stopped_while_it_clears_up_leaves_nothing_to_resume(tmp_path, monkeypatch):
    file = write_lines(tmp_path / "works.jsonl", [crossref("a")])
    options = biblift.Options(work_dir=tmp_path / "work")
    remove = shutil.rmtree

    def stop_halfway(folder, **keywords):
        parts = list(folder.rglob("*.part"))
        if not parts:
            return remove(folder, **keywords)
        parts[0].unlink()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", stop_halfway)
        with pytest.raises(KeyboardInterrupt):
            biblift.export(file, tmp_path / "graph.ttl", options=options)
    whole = (tmp_path / "graph.ttl").read_bytes()
    assert "resumed" not in biblift.export(file, tmp_path / "graph.ttl", options=options).summary()
    assert (tmp_path / "graph.ttl").read_bytes() == whole


def test_a_file_that_a_mapping_includes_from_another_folder_counts(tmp_path):
    (tmp_path / "shelf.yml").write_text(
        """
        biblift: {source: shelf, recognise: [{has: [mark]}], include: [parts/title.yml]}
        sources: {work: {fields: {pub: "https://shelf.example/$(mark)~iri"}}}
        mappings: {id: {sources: work, s: $(pub), po: [[lift:id, $(mark)]]}}
        """
    )
    rule = "mappings: {title: {sources: work, s: $(pub), po: [[dblp:title, Old]]}}"
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "title.yml").write_text(rule)
    options = {"work_dir": tmp_path / "work", "mappings": [tmp_path / "shelf.yml"]}
    interrupt({"mark": "a"}, tmp_path / "graph.ttl", "Merging", **options)
    (tmp_path / "parts" / "title.yml").write_text(rule.replace("Old", "New"))
    biblift.export({"mark": "a"}, tmp_path / "graph.ttl", options=biblift.Options(**options))
    assert '"New."' in (tmp_path / "graph.ttl").read_text()


def test_a_closed_pipe_is_not_blamed_on_the_work_folder(tmp_path):
    with pytest.raises(BrokenPipeError), new_file(tmp_path / "copy"):
        raise BrokenPipeError
