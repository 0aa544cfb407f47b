"""Past a limit comes a refusal; up to it, everything is read."""

import gzip

import pytest

from biblift.reading import limits
from tests.reading.notes import dump, lines, note, read_bytes, tar

LIMIT = 100_000


@pytest.fixture
def low_limits(monkeypatch, small_pieces):
    monkeypatch.setattr(limits, "RECORD_BYTES", LIMIT)
    monkeypatch.setattr(limits, "SKIPPED_LINE_BYTES", 10 * LIMIT)


def between_notes(line):
    return read_bytes(gzip.compress(f"{dump(note(0))}\n{line}\n{dump(note(2))}\n".encode(), 1))


def test_a_record_larger_than_a_piece_stays_whole(low_limits):
    large = {"note": 1, "authors": [{"name": "A"}] * (LIMIT // 20)}
    assert between_notes(dump(large)).values == [note(0), large, note(2)]
    assert read_bytes(dump({"notes": [note(0), large]}, 0)).numbers == [0, 1]


TOO_LARGE = {
    "a long string": lambda size: dump({"note": 1, "text": "x" * size}),
    "a long list in a record": lambda size: dump({"note": 1, "tags": [{}] * (size // 4)}),
    "numbers": lambda size: dump([1] * (size // 3)),
    "digits": lambda size: "1" * size,
    "letters": lambda size: "x" * size,
    "zeros": lambda size: "\0" * size,
}


@pytest.mark.parametrize("kind", TOO_LARGE)
def test_a_line_past_the_limit_costs_that_line(low_limits, kind):
    result = between_notes(TOO_LARGE[kind](7 * LIMIT))
    assert (result.numbers, result.lines) == ([0, 2], [1, 3])
    [problem] = result.problems
    assert (problem.line, problem.fatal, len(problem.text)) == (2, False, 1000)
    assert "the limit for one record" in problem.reason


@pytest.mark.parametrize("kind", [*TOO_LARGE, "spaces"])
def test_a_line_far_past_the_limit_ends_the_file(low_limits, kind):
    result = between_notes(TOO_LARGE.get(kind, " ".__mul__)(30 * LIMIT))
    [problem] = result.problems
    assert (result.numbers, problem.line, problem.fatal) == ([0], 2, True)
    assert "the limit for one record" in problem.reason


@pytest.mark.parametrize("joint", ["\n", ""], ids=["lines", "one line"])
def test_a_record_of_megabytes_is_found_in_a_long_stream(joint):
    large = {"note": 1, "odd": float("nan"), "authors": [{"name": '"}' + "A" * 500}] * 25_000}
    result = read_bytes(joint.join(map(dump, [note(0), large, note(2)])))
    assert (result.numbers, result.problems) == ([0, 1, 2], [])


def nested(depth):
    return '{"note": 1, "odd": NaN, "deep": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"


def test_nesting():
    assert between_notes(nested(limits.NESTING)).numbers == [0, 1, 2]
    for depth in (limits.NESTING + 1, 100_000):
        in_lines = between_notes(nested(depth))
        in_array = read_bytes(f"[{dump(note(0))}, {nested(depth)}]")
        assert (in_lines.numbers, in_array.numbers) == ([0, 2], [0])
        for result in (in_lines, in_array):
            assert [each.reason for each in result.problems] == [limits.TOO_DEEP]


@pytest.mark.parametrize("wrap", [gzip.compress, lambda data: tar({"a.json": data})])
def test_wrappings(wrap):
    data = lines([note(0)]).encode()
    for _ in range(limits.WRAPPINGS):
        data = wrap(data)
    assert read_bytes(data).numbers == [0]
    [problem] = read_bytes(wrap(data)).fatal
    assert f"more than {limits.WRAPPINGS}" in problem.reason
