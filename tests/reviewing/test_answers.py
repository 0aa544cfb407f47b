"""Saving an answer in a file that people and git also write."""

import random

import pytest

from biblift.errors import UsageError
from biblift.merging.correction_files import load_corrections
from biblift.reading.yaml_file import load_yaml
from biblift.reviewing.answers import Answer, save
from tests.invented import BASE

NEW = {"same": ["Ada", "Bo"], "kind": "people"}
BY_HAND = """\
# Ask Cy before you change these.
version: 1
corrections:
# People
- different:
  - Bo
  # not the painter
  - Ada
  kind: people

# Works
-
  work: 10.5555/a   # as printed
  set: {volume: 007}
  why: |
    The cover says:
    - volume 007
# The end
"""


def answer(verdict, a="Ada", b="Bo"):
    entry = f'- {verdict}: ["{a}", "{b}"]\n  kind: people\n' if verdict else ""
    return Answer("people", (a, b), entry)


def entries(path):
    load_corrections([path], BASE)
    document = load_yaml(path)
    return (document["corrections"] if isinstance(document, dict) else document) or []


@pytest.fixture
def path(tmp_path):
    return tmp_path / "answers.yml"


@pytest.mark.parametrize(
    "text",
    [
        None,
        "",
        "# Nothing yet",
        "---\n",
        "[]\n",
        "version: 1\ncorrections: []\n",
        "corrections:  # none yet\nversion: 1",
        "corrections:\n    - {same: [Cy, Di]}\nversion: 1\n",
        "- same: [Cy, Di]",
        "\ufeff- same: [Cy, Di]\r\n",
        "- {same: [Ada, Bo, Cy], kind: people}\n- {same: [Ada, Bo], kind: venues}\n",
    ],
)
def test_an_answer_joins_the_entries_that_are_there_and_leaves_them_again(path, text):
    if text is not None:
        path.write_bytes(text.encode())
    before = entries(path) if text else []
    save(answer("same"), path, BASE)
    assert entries(path) == [*before, NEW]
    save(answer(None), path, BASE)
    assert entries(path) == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_the_lines_of_the_answered_pair_change(path, line_end):
    path.write_text(BY_HAND, newline=line_end)
    save(answer("same", "Cy", "Di"), path, BASE)
    save(answer("same"), path, BASE)
    old = BY_HAND[BY_HAND.index("- different") : BY_HAND.index("\n# Works")]
    expected = BY_HAND.replace(old, answer("same").entry)
    expected = expected.replace("# The end", f"{answer('same', 'Cy', 'Di').entry}# The end")
    assert path.read_bytes() == expected.replace("\n", line_end).encode()


def test_any_series_of_answers_leaves_the_last_word_on_each_pair(path):
    path.write_text(BY_HAND + "- {same: [Ada, Bo], kind: people}\n")
    chance, last = random.Random(1), {}
    for _ in range(150):
        names = chance.sample(["Ada", "Bo", "no", "- Di: #1"], 2)
        verdict = last[frozenset(names)] = chance.choice(["same", "different", None])
        save(answer(verdict, *names), path, BASE)
    found = [(frozenset(x[key]), key) for x in entries(path) for key in x.keys() & {*last.values()}]
    assert len(found) == len(entries(path)) - 1
    assert dict(found) == {pair: verdict for pair, verdict in last.items() if verdict}
    assert len(found) == len(dict(found))
    assert "  work: 10.5555/a   # as printed\n  set: {volume: 007}\n" in path.read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "- same: [Cy, Di]\n<<<<<<< HEAD\n- same: [Cy, Ed]\n",
            r"answers.yml:\d: is not valid YAML",
        ),
        ("- smae: [Cy, Di]\n", 'answers.yml:1: unknown key "smae"'),
        ("version: 2\ncorrections: []\n", "upgrade biblift"),
        ("[{same: [Cy, Di]}]\n", "start each entry on a line of its own"),
        ("- {different: [&a Ada, Bo], kind: people}\n- same: [*a, Cy]\n", "refer to another"),
    ],
)
def test_a_file_that_cannot_be_edited_safely_stays_as_it_is(path, text, cause):
    path.write_text(text)
    with pytest.raises(UsageError, match=cause):
        save(answer("same"), path, BASE)
    assert path.read_text() == text


@pytest.mark.parametrize(
    "wrong",
    [
        Answer("people", ("Ada", "Bo"), "- same: [Ada, Bo\n"),
        Answer("people", ("Ada", "Bo"), answer("same", "Cy", "Di").entry),
        Answer("people", ("Ada", "Bo"), answer("same").entry + answer("different").entry),
        Answer("people", ("Ada", "Bo"), "- {work: 10.5555/a, drop: true}\n"),
        Answer("people", ("Ada", "Bo"), f"corrections:\n{answer('same').entry}"),
        Answer("plants", ("Ada", "Bo"), "- {same: [Ada, Bo], kind: plants}\n"),
        Answer("references", ("Ada", "Bo"), "- {same: [Ada, Bo], kind: references}\n"),
    ],
)
def test_what_would_not_load_or_is_no_answer_to_its_pair_is_not_saved(path, wrong):
    with pytest.raises(UsageError):
        save(wrong, path, BASE)
    assert not path.exists()
