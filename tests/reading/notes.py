"""An invented source of "notes", since the reader must know no real one, and ways to read it."""

import io
import json
import pickle
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from biblift.reading.items import PassedOver, Problem, RdfFile
from biblift.reading.pieces import Piece, plan
from biblift.reading.records import records


class Notes:
    envelopes = (("reply",), ("reply", "notes"), ("notes",))
    deletion_lists = ()
    names = ("note",)

    def headings(self, columns, rows):
        return columns if "note" in columns else []

    def recognise(self, value):
        return "note" if isinstance(value, dict) and "note" in value else None

    def quick(self, line):
        try:
            value = json.loads(line.decode())
            json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
        except (ValueError, RecursionError):
            return None
        if not self.recognise(value):
            return None
        return "note", {key: item for key, item in value.items() if key != "unused"}

    def inherited(self, source):
        return {}

    def diagnose(self, value):
        if "pencil" in value:
            return "a pencil, not a note"
        return f"an error: {value['error']}" if "error" in value else None


def note(number):
    return {"note": number, "text": f'Maß “{number}” "}}]', "tags": [{"a": [1]}, {"b": None}]}


def notes(count):
    return [note(number) for number in range(count)]


def dump(value, indent=None):
    return json.dumps(value, indent=indent, ensure_ascii=False)


def lines(values):
    return "".join(dump(value) + "\n" for value in values)


def page(values):
    return {"ok": True, "meta": {"tags": [{"a": 1}]}, "reply": {"notes": values, "next": "x"}}


def tar(members, mode="w"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, data in members.items():
            header = tarfile.TarInfo(name)
            header.size = len(data)
            archive.addfile(header, io.BytesIO(data))
    return packed.getvalue()


class _Pipe(io.BytesIO):
    def seek(self, *_):
        raise OSError


def zipped(members, method=zipfile.ZIP_DEFLATED, *, piped=False):
    packed = _Pipe() if piped else io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


@dataclass
class Read:
    records: list = field(default_factory=list)
    rejects: list = field(default_factory=list)
    fatal: list = field(default_factory=list)
    passed: list = field(default_factory=list)
    rdf: list = field(default_factory=list)
    pieces: list = field(default_factory=list)

    @property
    def values(self):
        return [value for _, value, _, _ in self.records]

    @property
    def numbers(self):
        return [value["note"] for value in self.values]

    @property
    def lines(self):
        return [line for _, _, _, line in self.records]

    @property
    def problems(self):
        return self.rejects + self.fatal

    def add(self, item):
        if isinstance(item, Problem):
            (self.fatal if item.fatal else self.rejects).append(item)
        elif isinstance(item, RdfFile):
            self.rdf.append((item.name, item.path.read_bytes()))
        else:
            (self.passed if isinstance(item, PassedOver) else self.records).append(item)


def read(*inputs, sources=None, rdf=False, ignore=()):
    """Plan first and read later, from copies of the pieces, as workers do."""
    sources, result = sources or Notes(), Read()
    with tempfile.TemporaryDirectory() as spool:
        for planned in list(plan(inputs, Path(spool), sources=sources, rdf=rdf, ignore=ignore)):
            if isinstance(planned, Piece):
                result.pieces.append(planned)
                for item in records(pickle.loads(pickle.dumps(planned)), sources):
                    result.add(item)
            else:
                result.add(planned)
    return result


def read_bytes(data, sources=None):
    """Read a file with this content, and a name that tells nothing."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return read(path, sources=sources)


def fill(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder
