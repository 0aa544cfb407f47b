from pyoxigraph import Literal
from rich.cells import cell_len

from biblift.querying.terminal import table

ROWS = [
    (Literal(7), Literal("Roots of Database Gardens"), None),
    (Literal(1200), Literal("数据库花园的根与叶"), Literal("two\nlines")),
]
NAMES = ["n", "title", "note"]


def test_numbers_stand_to_the_right_and_wide_characters_take_two_cells():
    assert table(NAMES, ROWS, None) == [
        "   n   title                       note",
        "─" * 40,
        "   7   Roots of Database Gardens",
        "1200   数据库花园的根与叶          two",
        "                                   lines",
    ]


def test_a_narrow_terminal_wraps_the_widest_column_and_loses_nothing():
    lines = table(NAMES, ROWS, 26)
    assert lines[2:5] == ["   7   Roots of", "       Database", "       Gardens"]
    assert max(map(cell_len, lines)) == 26
    for room in range(1, 45):
        assert _characters(table(NAMES, ROWS, room)) == _characters(table(NAMES, ROWS, None))


def test_rows_without_columns_make_an_empty_table():
    assert not any(table([], [()], 80))


def _characters(lines):
    return sorted("".join("".join(lines).replace("─", "").split()))
