"""Virtual environments for the peers and the release, made on first use in the user's cache."""

import subprocess
import sys
import tempfile
from pathlib import Path

import platformdirs

from tests.support import ROOT

RELEASE = "2429540"
"""The commit of the release."""


def peer_python(requirement):
    """The Python of an environment that has, for example, `rdflib==7.2.1`."""
    return _python(requirement.replace("==", "-"), requirement)


def released_python():
    """The Python of an environment that has the release.

    Run it with `-I`, so that PYTHONPATH cannot put the working tree in the release's place.
    """
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "biblift.tar.gz")
        command = ["git", "archive", "--prefix=biblift/", "--output", archive, RELEASE]
        subprocess.run(command, cwd=ROOT, check=True)
        return _python(f"biblift-{RELEASE}", archive)


def _python(name, requirement):
    folder = platformdirs.user_cache_path("biblift") / "peers" / name
    python, ready = folder / "bin" / "python", folder / "ready"
    if not ready.exists():
        print(f"installing {name} in {folder}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-I", "-m", "pip", "install", "--quiet", requirement], check=True)
        ready.touch()
    return python
