"""The conformance suites, run from their indexes."""

import csv
import dataclasses
import re
import shutil

import pytest

import biblift
from biblift.api.map import as_rml
from biblift.errors import BibliftError, UsageError
from biblift.mapping.loading import read_mapping
from biblift.mapping.model import Argument, Field, JoinKey, Link, Origin
from tests.mapping.helpers import canonical, graph_of, lines_of
from tests.support import SHARED, needs_shared

SUITES = SHARED / "suites"
pytestmark = needs_shared


def index(suite):
    file = SUITES / suite / "index.csv"
    if not file.exists():
        return []
    with file.open(encoding="utf-8", newline="") as rows:
        return list(csv.DictReader(rows))


def cases(suite, json_only):
    return [
        pytest.param(SUITES / suite / row["id"], row["expects_error"] == "true", id=row["id"])
        for row in index(suite)
        if (row["json_only"] == "True") == json_only
    ]


def check(case, fails):
    if fails:
        with pytest.raises(BibliftError, match=r"mapping\.ttl:\d+: "):
            lines_of(case / "mapping.ttl")
    else:
        expected = (case / "output.nq").read_text(encoding="utf-8")
        assert graph_of(case / "mapping.ttl") == canonical(expected)


@pytest.mark.parametrize(("case", "fails"), cases("rml-core", True) + cases("rml-lv", True))
def test_json_case(case, fails):
    check(case, fails)


@pytest.mark.parametrize(("case", "fails"), cases("rml-lv", False) + cases("rml-fnml", False))
def test_csv_case(case, fails):
    # The suite expects each engine to supply this function.
    @biblift.function("https://w3id.org/imec/idlab/function#alwaysReturnsABC")
    def always_abc() -> str:
        return "ABC"

    check(case, fails)


def yarrrml_cases(*, with_targets):
    rows = (row for row in index("yarrrml-parser") if row["json_only"] == row["has_ttl"] == "True")
    files = (SUITES / "yarrrml-parser" / row["mapping"] for row in rows)
    return [
        pytest.param(file, id=str(file.relative_to(SUITES / "yarrrml-parser")))
        for file in files
        if bool(re.search(r"\btargets?:", file.read_text(encoding="utf-8"))) == with_targets
    ]


def meaning(value, rules):
    """A part of a rule without its names, places and order."""
    if isinstance(value, Field):
        return value.origin
    if isinstance(value, Link):
        other = rules[value.rule]
        return meaning((other.source, other.subject, frozenset(value.keys)), rules)
    if isinstance(value, Argument | JoinKey):
        return meaning(tuple(value), rules)
    if type(value) in (tuple, frozenset):
        return type(value)(meaning(each, rules) for each in value)
    if dataclasses.is_dataclass(value):
        names = (each.name for each in dataclasses.fields(value))
        kept = [name for name in names if name not in ("name", "place", "natural")]
        parts = {name: meaning(getattr(value, name), rules) for name in kept}
        if "statements" in parts:
            parts["statements"] = frozenset(parts["statements"])
        return type(value).__name__, *parts.items()
    return value


def rules_of(file, change_origin=lambda origin: origin):
    rules = {rule.name: rule for rule in read_mapping(file).rules}
    for rule in rules.values():
        rule.source.origin = change_origin(rule.source.origin)
    return {meaning(rule, rules) for rule in rules.values()}


@pytest.mark.parametrize("file", yarrrml_cases(with_targets=False))
def test_yarrrml_and_its_turtle_twin_give_the_same_rules(file):
    twin = file.with_name(file.name.partition(".")[0] + ".rml.ttl")
    ours, theirs = rules_of(file), rules_of(twin)
    if read_mapping(twin).mistakes:
        # One twin has lost a CSV source, so is no valid RML. All else about it must agree.
        lost = repr(next(rule[1][1] for rule in ours - theirs))
        assert "csv" in lost
        assert len(ours - theirs) == 1
        ours = rules_of(file, lambda origin: Origin(None) if repr(origin) == lost else origin)
    assert ours
    assert ours == theirs


@pytest.mark.parametrize(
    "name",
    [
        "condition-on-mapping-constant",
        "condition-on-mapping-multiple",
        "equal",
        "escape-bracket",
        "escape-character",
        "escape-colon-object",
        "function-shortcut-with-2-parameters",
        "joincondition-template-2-references",
        "joincondition-with-function",
    ],
)
def test_syntax_that_the_suite_has_only_over_csv(name):
    folder = SUITES / "yarrrml-parser" / name
    assert rules_of(next(folder.glob("mapping.y*"))) == rules_of(folder / "mapping.rml.ttl")


@pytest.mark.parametrize("file", yarrrml_cases(with_targets=True))
def test_targets_are_refused_by_name(file):
    with pytest.raises(UsageError, match=r':\d+: "(targets|authentications)" is not supported'):
        read_mapping(file)
    for twin in file.parent.glob("*.rml.ttl"):
        with pytest.raises(UsageError, match=r":\d+: rml:logicalTarget is not supported"):
            read_mapping(twin)


WRITABLE = cases("rml-core", True) + cases("rml-lv", True) + cases("rml-fnml", False)[1:]


@pytest.mark.parametrize(("case", "fails"), [case for case in WRITABLE if not case.values[1]])
def test_written_rml_gives_the_same_graph(case, fails, tmp_path):
    copy = shutil.copytree(case, tmp_path / "case", copy_function=shutil.copyfile)
    (copy / "mapping.ttl").write_text(as_rml(case / "mapping.ttl"), encoding="utf-8")
    check(copy, fails)


def test_the_suites_are_whole():
    assert len(cases("rml-core", True)) == 76
    assert len(cases("rml-lv", True)) == 22
    assert (len(cases("rml-lv", False)), len(cases("rml-fnml", False))) == (19, 20)
    assert len(yarrrml_cases(with_targets=False)) == 19
