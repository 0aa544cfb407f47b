"""Python before 3.11.5, as on Debian 12, lets `(?:ab?c)*+` match "aca", but not `(?>ab?c)*+`."""

import ast
import re
from pathlib import Path

import pytest

import biblift

TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\(\?>|\(|\)(?:[*+?]|\{[\d,]+\})\+|\)")


def has_unsafe_group(pattern):
    opened = []
    for token in TOKEN.findall(pattern):
        if token[0] == "(":
            opened.append(token)
        elif token[0] == ")" and (opened.pop() if opened else "") != "(?>" and token != ")":
            return True
    return False


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("(?:ab?c)*+", True),
        ("(?>(a|b){1,3}+)", True),
        ("(?>a(?:b|[)])c)++", False),
        (r"(?:ab)*[()*+]\)++", False),
    ],
)
def test_the_check_tells_them_apart(pattern, expected):
    assert has_unsafe_group(pattern) == expected


def test_every_group_that_is_repeated_possessively_is_atomic():
    unsafe = [
        f"{file.name}:{node.lineno}"
        for file in Path(biblift.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)
        for text in [node.value if isinstance(node.value, str) else node.value.decode("latin-1")]
        # The characters that a URL's path may hold look like such a group.
        if has_unsafe_group(text.replace("'()*+", ""))
    ]
    assert unsafe == []
