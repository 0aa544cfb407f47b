"""The command line under settings and paths that are unusual, but not wrong."""

import os

import pytest

from biblift import UsageError
from biblift.project.settings import read_settings
from tests.invented import crossref
from tests.support import run, write_lines


def test_an_explanation_is_utf_8_whatever_the_locale(tmp_path):
    file = write_lines(tmp_path / "a.jsonl", [crossref("a", title=["Łódź"])])
    done = run("explain", "10.5555/a", file, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Łódź" in done.stdout


def configured(folder, text):
    (folder / "biblift.toml").write_text(text)
    return read_settings(folder / "biblift.toml")


def test_a_pattern_finds_files_at_any_depth_of_a_folder_with_brackets(tmp_path):
    project = tmp_path / "papers [2024]"
    (project / "a" / "b").mkdir(parents=True)
    files = [project / name for name in ("1.json", "a/2.json", "a/b/3.json")]
    for file in files:
        file.touch()
    assert configured(project, 'inputs = "**/*.json"')["inputs"] == tuple(map(str, files))


def test_a_tilde_that_names_no_user_is_part_of_the_name(tmp_path):
    assert configured(tmp_path, 'inputs = "~$old.json"\nreport = "~$new.json"') == {
        "inputs": (str(tmp_path / "~$old.json"),),
        "report": str(tmp_path / "~$new.json"),
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('inputs = "a"\ninput = "b"', 'toml:2: "input" is given twice'),
        ('inputs = "a\\u0000/*"', "toml:1: inputs holds the control character"),
    ],
)
def test_a_setting_is_not_lost_or_misread(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        configured(tmp_path, text)
