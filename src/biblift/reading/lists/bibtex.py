"""BibTeX and BibLaTeX. A record has `ENTRYTYPE`, its key as `ID`, and its fields in TeX.

bibtexparser finds the entries. What it leaves is done here: `%`, `#`, `@string` and `crossref`.
"""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Block, Entry, ImplicitComment, ParsingFailedBlock, String

from biblift.reading import limits
from biblift.reading.items import Problem, unreadable
from biblift.reading.streams import Stream, UnreadableError
from biblift.reading.text import decode

Fields = dict[str, Any]

_DECLARED_ENCODING = re.compile(rb"(?m)^% Encoding: ([\w-]+)")
_COMMENT = re.compile(r'%(?<![^\s,}"\ufeff]%)')
_MARK = re.compile(r'\\.|[{}"]|%(?<![^\s,}"\ufeff]%)|\n[ \t]*@\w+[ \t]*[{(]')
_DELIMITER = re.compile(r'(?<!\\)[{}"]')
_BARE = re.compile(r'[^\s{}"#=]+')
_JOINT = re.compile(r"\s*(?:#\s*|\Z)")
_FIELD_NAME = re.compile(r"[\w:.+/ -]+")
_STRAY_FIELD = re.compile(r'[,}\s]*[\w-]+\s*=\s*[{"\w]')
_REPEATABLE = {"author": " and ", "editor": " and ", "keywords": ", "}
_ESSENTIAL = ("author", "editor", "title")
# A part has the title of its whole under another name, and none of what identifies the whole.
_INHERITED_AS = {"title": "booktitle", "subtitle": "booksubtitle"}
_NOT_INHERITED = re.compile(r"ENTRYTYPE|ID|doi|url|ee|eprint\w*|pages|abstract|keywords|note|type")
_DATES = frozenset(("date", "year"))
_MOST_ANCESTORS = 8

# A failed entry is reported as a rejected record.
logging.getLogger("bibtexparser").setLevel(logging.ERROR)


class _MistakeError(Exception):
    """What is wrong with an entry."""


def bibtex_entries(file: str, stream: Stream) -> Iterator[tuple[int, Fields] | Problem]:
    """Each entry with its line. The file is held whole, as entries refer to later ones."""
    text = _without_comments(_text(stream))
    blocks = parse_string(text, parse_stack=[]).blocks
    strings: dict[str, str] = {}
    entries: list[tuple[int, Fields] | Problem] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        line, raw = (block.start_line or 0) + 1, block.raw or ""
        # A block with a repeated key or field is sound, but comes wrapped in an error.
        while isinstance(block, ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block
        try:
            if isinstance(block, String):
                _define(block, strings)
            elif isinstance(block, Entry):
                if isinstance(following, ImplicitComment) and _STRAY_FIELD.match(following.comment):
                    raw += following.comment
                    raise _MistakeError("a closing brace too many ends it before its last fields")
                entries.append((line, _fields(block, strings)))
            elif isinstance(block, ParsingFailedBlock) and raw[:8].lower() != "@comment":
                raise _MistakeError(_cause(block))
        except _MistakeError as error:
            if following is None and isinstance(block, ParsingFailedBlock) and _is_cut(block):
                entries.append(unreadable(file, "is cut off: this entry is not closed", line))
            else:
                entries.append(Problem(file, line, f"is not valid BibTeX: {error}", raw))
    by_key = {x[1]["ID"].lower(): x[1] for x in reversed(entries) if not isinstance(x, Problem)}
    for entry in entries:
        yield entry if isinstance(entry, Problem) else (entry[0], _inheriting(entry[1], by_key))


def _text(stream: Stream) -> str:
    data = stream.peek(limits.TEXT_BYTES + 1)
    if stream.failure:
        raise stream.failure
    if len(data) > limits.TEXT_BYTES:
        size = limits.TEXT_BYTES // limits.MIB
        raise UnreadableError(f"is larger than {size} MiB, the limit for BibTeX; split it")
    # JabRef names the encoding, and editors leave that line when they save the file as UTF-8.
    declared = _DECLARED_ENCODING.search(data, 0, 200)
    for encoding in ("utf-8", declared[1].decode()) if declared else ():
        with suppress(LookupError, ValueError):
            data = data.decode(encoding).encode()
            break
    return decode(data).replace("\r\n", "\n")


def _without_comments(text: str) -> str:
    r"""Outside a value, "%" begins a comment, as it does for biber.

    >>> _without_comments("% @a{old,\n@a{b, % why\n c = {5 % d}}")
    '\n@a{b, \n c = {5 % d}}'
    """
    if not _COMMENT.search(text):
        return text
    text, kept = f"\n{text}\n", []
    start, position, depth, quoted = 1, 0, 0, False
    while mark := _MARK.search(text, position):
        token, position = mark[0], mark.end()
        if token[0] == "\n":
            depth, quoted = 1, False
        elif token in "{}":
            depth = max(depth + (1 if token == "{" else -1), 0)
        elif token == '"':
            quoted ^= depth == 1
        elif token == "%" and depth <= 1 and not quoted:
            kept.append(text[start : mark.start()])
            start = position = text.index("\n", position)
    return "".join([*kept, text[start:-1]])


def _define(block: String, strings: dict[str, str]) -> None:
    text, undefined = _value(block.key, block.value.rstrip(", \n"), strings)
    if len(text) > limits.STRING_LENGTH:
        raise _MistakeError(f"a @string has over {limits.STRING_LENGTH:,} characters, the limit")
    if not undefined:
        strings[block.key.lower()] = text


def _fields(entry: Entry, strings: dict[str, str]) -> Fields:
    record: Fields = {"ENTRYTYPE": entry.entry_type, "ID": entry.key}
    for field in entry.fields:
        name = field.key.lower()
        if not _FIELD_NAME.fullmatch(name):
            raise _MistakeError(f"the field in line {field.start_line + 1} has no proper name")
        text, undefined = _value(name, field.value, strings)
        text = text.strip()
        if undefined and name in _ESSENTIAL:
            raise _MistakeError(f'its {name} needs the @string "{undefined}", which the file lacks')
        if undefined and name != "month":
            record.setdefault("UNRESOLVED", []).append(f'@string "{undefined}" in {name}')
        elif text and name not in record:
            record[name] = text
        elif text and name in _REPEATABLE and text != record[name]:
            record[name] += _REPEATABLE[name] + text
    return record


def _value(name: str, written: str, strings: dict[str, str]) -> tuple[str, str | None]:
    """The text of a field, and a @string in it that is not defined, which stays as its name.

    >>> _value("a", 'ACM # " {"}s " # {{B}} # 7', {"acm": "A"}), _value("month", "jan", {})
    (('A {"}s {B}7', None), ('jan', 'jan'))
    """
    if written[:1] == "{" and written.find("}") == len(written) - 1:
        return written[1:-1], None
    parts, undefined, start, size = [], None, 0, 0
    while start < len(written):
        if bare := _BARE.match(written, start):
            word, end = bare[0], bare.end()
            parts.append(strings.get(word.lower(), word))
            if word.lower() not in strings and not word[0].isdigit():
                undefined = word[:60]
        else:
            end = _closing(name, written, start)
            parts.append(written[start + 1 : end - 1])
        if not (joint := _JOINT.match(written, end)):
            raise _MistakeError(f"a comma, a brace or a quotation mark is amiss after its {name}")
        start, size = joint.end(), size + len(parts[-1])
        if size > len(written) + limits.STRING_LENGTH:
            limit = f"{limits.STRING_LENGTH:,} characters, the limit"
            raise _MistakeError(f"the @strings in its {name} have over {limit}")
    return "".join(parts), undefined


def _closing(name: str, written: str, start: int) -> int:
    """The end of the braces or quotation marks that open at `start`."""
    closer, depth = {"{": "}", '"': '"'}.get(written[start]), 0
    for mark in _DELIMITER.finditer(written, start + 1):
        if depth == 0 and mark[0] == closer:
            return mark.end()
        depth += (mark[0] == "{") - (mark[0] == "}")
    raise _MistakeError(f"the braces or quotation marks of its {name} do not pair up")


def _is_cut(block: Block) -> bool:
    return "end of file" in getattr(getattr(block, "error", None), "abort_reason", "")


def _cause(block: ParsingFailedBlock) -> str:
    """The library's own words may quote a field, which may be private."""
    reason = getattr(block.error, "abort_reason", "")
    if "Unexpected" in reason:
        return "a brace or a quotation mark is not closed"
    if "Expected comma" in reason:
        return "it needs a key and a comma before its fields"
    return 'a field lacks its "=", or a comma or a brace is left over'


def _inheriting(record: Fields, by_key: dict[str, Fields]) -> Fields:
    """An entry with what it takes from its `xdata` and its `crossref`, and they from theirs."""
    if "crossref" not in record and "xdata" not in record:
        return record
    result, waiting = dict(record), _parents(record)
    for _, key in zip(range(_MOST_ANCESTORS), waiting, strict=False):
        if (parent := by_key.get(key.lower())) is None:
            result["UNRESOLVED"] = [*result.get("UNRESOLVED", ()), f'the entry "{key[:60]}"']
            continue
        waiting += _parents(parent)
        is_data = parent["ENTRYTYPE"] == "xdata"
        has_date = not _DATES.isdisjoint(result)
        for name in sorted(parent, key=_INHERITED_AS.__contains__):
            if is_data or not (_NOT_INHERITED.fullmatch(name) or (has_date and name in _DATES)):
                result.setdefault(name if is_data else _INHERITED_AS.get(name, name), parent[name])
    return result


def _parents(record: Fields) -> list[str]:
    keys = [*record.get("xdata", "").split(","), record.get("crossref", "")]
    return [key.strip() for key in keys if key.strip()]
