"""However an export ends, the earlier output is whole and nothing is left behind."""

import json
import os
import resource
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from tests.support import BIBLIFT, EXAMPLES, run, write_lines

EARLIER = b"# the graph of an earlier run\n"
PATIENCE = 120


@pytest.fixture(scope="module")
def works(tmp_path_factory):
    """Enough for several pieces and a pool."""
    records = (
        {
            "DOI": f"10.5555/n{number}",
            "type": "journal-article",
            "title": [f"Paper {number}"],
            "issued": {"date-parts": [[2020]]},
            "author": [{"given": "Ada", "family": f"Example{number % 90}{n}"} for n in "abc"],
            "unused": "x" * 4000,
        }
        for number in range(5000)
    )
    return write_lines(tmp_path_factory.mktemp("works") / "works.jsonl", records)


class Place:
    """A folder with an earlier output, and a temporary folder of its own."""

    def __init__(self, folder):
        self.folder, self.temporary = folder / "out", folder / "tmp"
        self.folder.mkdir()
        self.temporary.mkdir()
        self.output = self.folder / "graph.nt"
        self.output.write_bytes(EARLIER)
        self.environment = os.environ | {"TMPDIR": str(self.temporary)}
        self.processes = []

    def start(self, *arguments, stdin=subprocess.DEVNULL):
        export = psutil.Popen(
            [*BIBLIFT, "export", *map(str, arguments)],
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=self.environment,
            start_new_session=True,
        )
        self.processes.append(export)
        return export

    def workers_of(self, export):
        wait_for(lambda: len(export.children()) >= 2)
        workers = export.children(recursive=True)
        self.processes += workers
        return workers

    def run(self, *arguments, **keywords):
        return run("export", *arguments, env=self.environment, **keywords)

    def assert_untouched(self):
        assert self.output.read_bytes() == EARLIER
        self.assert_tidy()

    def assert_tidy(self):
        wait_for(lambda: not any(map(is_alive, self.processes)))
        assert os.listdir(self.folder) == ["graph.nt"]
        assert os.listdir(self.temporary) == []


@pytest.fixture
def place(tmp_path):
    place = Place(tmp_path)
    yield place
    for process in place.processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def ending(export):
    errors = export.communicate(timeout=PATIENCE)[1].decode()
    assert "Traceback" not in errors, errors
    return export.returncode, errors


@pytest.fixture
def reading(place, works):
    """An export with two workers that has read much, and waits for the rest of its input."""
    export = place.start("-", "-o", place.output, "--jobs", 2, stdin=subprocess.PIPE)
    export.stdin.write(works.read_bytes())
    export.stdin.flush()
    return export, place.workers_of(export)


def test_ctrl_c(place, reading):
    export, _ = reading
    os.killpg(export.pid, signal.SIGINT)
    export.wait(PATIENCE)
    assert ending(export) == (130, "")
    place.assert_untouched()


def test_termination(place, reading):
    export, _ = reading
    export.terminate()
    export.wait(PATIENCE)
    assert ending(export) == (143, "")
    place.assert_untouched()


def test_a_killed_worker(place, reading):
    export, workers = reading
    workers[-1].kill()
    status, errors = ending(export)
    assert status == 3
    assert "a worker process was killed" in errors
    place.assert_untouched()


def test_kill_9_ends_the_workers_and_the_next_run_tidies_up(place, reading):
    export, workers = reading
    export.kill()
    wait_for(lambda: not any(map(is_alive, [export, *workers])))
    assert place.output.read_bytes() == EARLIER
    assert os.listdir(place.temporary)
    assert place.run(EXAMPLES, "-o", place.output).returncode == 0
    place.assert_tidy()


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT], ids=["kill -9", "Ctrl-C"])
def test_a_signal_while_the_graph_is_written(place, works, number):
    export = place.start(works, "-o", place.output, "--jobs", 1)
    wait_for(lambda: list(place.folder.glob(".*/draft")))
    export.send_signal(number)
    assert ending(export)[0] in (-signal.SIGKILL, 130)
    assert place.output.read_bytes() == EARLIER
    assert place.run(EXAMPLES, "-o", place.output).returncode == 0
    place.assert_tidy()


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe(place, works, jobs):
    export = place.start(works, "--jobs", jobs)
    assert export.stdout.read(7) == b"@prefix"
    place.processes += export.children(recursive=True)
    export.stdout.close()
    assert ending(export) == (141, "")
    place.assert_untouched()


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("room", "piped"),
    [(1000, False), (2_000_000, True), (20_000_000, False)],
    ids=["for work files", "for the spool", "for the graph"],
)
def test_a_full_disk(place, works, room, piped, jobs):
    done = place.run(
        *("-" if piped else works, "-o", place.output, "--jobs", jobs),
        stdin=works.read_bytes() if piped else b"",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert done.returncode == 3
    assert "File too large" in done.stderr
    place.assert_untouched()


def test_a_full_disk_behind_standard_output(place):
    with open("/dev/full", "wb") as full:
        command = [*BIBLIFT, "export", EXAMPLES]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, env=place.environment)
    assert done.returncode == 3
    assert done.stderr == b"standard output: cannot be written: No space left on device\n"
    place.assert_untouched()


@pytest.mark.parametrize("flag", ["-o", "--rejects", "--report"])
@pytest.mark.parametrize("way", ["name", "symbolic link", "hard link", "folder", "redirection"])
def test_an_output_that_is_also_an_input_is_refused(tmp_path, flag, way):
    records = json.dumps({"DOI": "10.5555/a", "title": ["A"]})
    (tmp_path / "in").mkdir()
    (tmp_path / "in/b.json").write_text(records)
    file, output = tmp_path / "in/a.json", tmp_path / "alias.json"
    file.write_text(records)
    if way.endswith("link"):
        (os.symlink if way == "symbolic link" else os.link)(file, output)
    else:
        output = file
    source = {"folder": file.parent, "redirection": "-"}.get(way, file)
    with file.open("rb") as stdin:
        command = [*BIBLIFT, "export", source, flag, output]
        command += ["--format", "turtle"]
        done = subprocess.run(command, stdin=stdin, capture_output=True, text=True)
    assert file.read_text() == records
    assert done.returncode == 2
    assert "input" in done.stderr
