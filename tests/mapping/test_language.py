"""Operators, cases, shared rules and extensions; and what is refused by name."""

import pytest

from biblift.api.map import as_rml
from biblift.errors import UsageError
from biblift.mapping.sources import Sources
from tests.mapping.helpers import lines_of, short, write, yarrrml
from tests.support import run

RECORD = {"id": 1, "a": "x", "b": "y", "n": 9, "zero": "0"}


def mapping_of(folder, value, version=2):
    file = yarrrml(folder, [RECORD], f"- p: ex:p\n  o: {value}")
    file.write_text(f"{file.read_text()}version: {version}\n")
    return file


@pytest.mark.parametrize(
    ("value", "result"),
    [
        ("$(c) else $(b) else $(a)", "y"),
        ('$(a) if $(n) < 10 and not $(b) in ["x", "z"] else $(b)', "x"),
        ("$(a) or $(c) and $(c)", "true"),
        ("($(a) or $(c)) and $(c)", "false"),
        ("$(n) >= 10", "false"),
        ("fn:lowerCase($(a) != $(b))", "true"),
        ("$(a) starts with \"x\" and $(b) matches '^y'", "true"),
        ("[{when: $(c), then: one}, {when: $(a), then: two}, {else: three}]", "two"),
        ("Published in $(a) ($(n))", "Published in x (9)"),
        ('grel:controls_if($(zero), "yes", "no")', "no"),
    ],
)
def test_a_value_runs_alike_as_rml(value, result, tmp_path):
    file = mapping_of(tmp_path, value)
    for each in (file, write(tmp_path, "again.ttl", as_rml(file))):
        assert short(lines_of(each)) == [f'1 p "{result}"']


def test_plain_yarrrml_keeps_its_templates(tmp_path):
    assert short(lines_of(mapping_of(tmp_path, "$(a) or $(b)", 1))) == ['1 p "x or y"']


@pytest.mark.parametrize("version", ["", "version: 1", "version: 2"])
@pytest.mark.parametrize(
    "text",
    [
        "mappings: {w: {s: ex:w, po: {lift:id: $(id), ex:p: $(c) else $(b)}}}",
        "mappings: {w: {s: ex:w, with: {v: $(c) else $(b)}, po: [[lift:id, 1], [ex:p, $(v)]]}}",
        "mappings: {w: {s: ex:w, for: $(b), po: [[lift:id, 1], [ex:p, $($)]]}}",
        "mappings: {w: {s: ex:w, po: [[lift:id, 1], {p: ex:p, o: [{when: $(n) < 10, then: y}]}]}}",
        "mappings: {w: {s: ex:w, condition: $(n) < 10, po: [[lift:id, 1], [ex:p, $(b)]]}}",
        "mappings: {w: {s: ex:w, po: [[lift:id, 1], [ex:p, $(b)~xsd:string]]}}",
        "fields: {v: $(c) else $(b)}\nmappings: {w: {s: ex:w, po: [[lift:id, 1], [ex:p, $(v)]]}}",
        "shared: {r: {s: ex:w, po: {lift:id: 1, ex:p: $(c) else $(b)}}}\nmappings: {w: {use: r}}",
    ],
)
def test_no_part_of_the_language_needs_a_version(version, text, tmp_path):
    header = "biblift: {source: mine, recognise: [{has: [id]}]}\nprefixes: {ex: 'urn:ex:'}"
    file = write(tmp_path, "mine.yml", f"{version}\n{header}\n{text}\n")
    facts = Sources([file], base="urn:x:", extras=False)["mine"].lift(RECORD).facts
    assert facts["<urn:ex:w>"]["<urn:ex:p>"] == ['"y"']


@pytest.mark.parametrize(
    ("value", "version", "message"),
    [
        ("$(a) in $(b)", 2, "needs a list"),
        ("id-$(a) if $(b)", 2, "for a reference"),
        ("[{when: $(a)}]", 2, 'a case has "when" and "then"'),
        ("$(a)~list", 1, 'suffix "~list"'),
        ("{function: 'join(thing, equal($(a), $(b)))'}", 1, 'inline "join"'),
    ],
)
def test_a_mistake_names_its_line(value, version, message, tmp_path):
    with pytest.raises(UsageError, match=f"mapping.yml:10: .*{message}"):
        lines_of(mapping_of(tmp_path, value, version))


def extended(folder, text):
    file = write(folder, "mine.yml", f"extends: openalex\n{text}")
    return Sources([file], base="urn:x:", extras=False)["openalex"]


def test_an_extension_replaces_adds_and_removes(tmp_path):
    source = extended(
        tmp_path,
        "fields:\n  heading: $(nickname) else $(heading)\n"
        "mappings:\n  work:\n    po:\n      schema:award: $(prize)\n      lift:alias:\n",
    )
    record = {"id": "https://openalex.org/W1", "title": "Moss", "prize": "Gold"}
    (work,) = source.lift(record).facts.values()
    assert (work["dblp:title"], work["schema:award"]) == (['"Moss"'], ['"Gold"'])
    assert "lift:alias" not in work
    (work,) = source.lift(record | {"nickname": "Fern"}).facts.values()
    assert work["dblp:title"] == ['"Fern"']
    assert source.paths == {"$.nickname", "$.prize"}


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("{use: creator}", 'unknown shared rule "creator"; did you mean'),
        ("{use: creators, for: $(x)}", 'lacks "fullName"'),
        ("{use: authors, with: {orcd: $(x)}}", 'no use for "orcd"; did you mean "orcid"'),
        ("{use: mine}", "uses itself"),
    ],
)
def test_a_wrong_use_is_refused(rule, message, tmp_path):
    with pytest.raises(UsageError, match=f"mine.yml:3: .*{message}"):
        extended(tmp_path, f"mappings:\n  mine: {rule}\n")


@pytest.mark.parametrize("over", ["fn:split($(byline), ';')", "$(parts)"])
@pytest.mark.parametrize("path", ["signed", "$.signed"])
def test_a_condition_beside_a_loop_over_texts_reads_the_record(over, path, tmp_path):
    source = extended(
        tmp_path,
        f"""fields:
  parts: fn:split($(byline), ';')
mappings:
  mine:
    for: {over}
    condition: $({path}) == "yes" and $($) != "Bo"
    s: $(pub)
    po: {{schema:creditText: $($)}}
""",
    )
    record = {"id": "https://openalex.org/W1", "DOI": "10.5555/a", "byline": "Ada;Bo"}
    for signed, names in (("yes", ['"Ada"']), ("no", None)):
        (work,) = source.lift(record | {"signed": signed}).facts.values()
        assert work.get("schema:creditText") == names


def test_a_bundled_mapping_is_printed():
    assert "\n  source: dblp\n" in run("mappings", "dblp").stdout
    assert 'did you mean "openalex"' in run("mappings", "opnalex").stderr
