"""Listening on loopback, and stopping cleanly."""

import secrets
from collections.abc import Callable
from pathlib import Path
from threading import Thread

import uvicorn

from biblift.progress import Progress
from biblift.reviewing.builds import Builds, Rebuild
from biblift.reviewing.routes import application
from biblift.serving.running import listen, quiet_config

_HOST = "127.0.0.1"


def run(
    answers: Path,
    rebuild: Rebuild,
    port: int = 0,
    *,
    tell: Callable[[str], None],
    progress: Progress | None = None,
) -> None:
    """Build, then serve the review until a signal's handler raises."""
    with listen(_HOST, port, "--port") as listener:  # A taken port shows before the build.
        builds = Builds(answers.absolute(), rebuild, progress)
        token = secrets.token_hex(16)
        server = uvicorn.Server(quiet_config(application(builds, token), proxy_headers=False))
        address = f"http://{_HOST}:{listener.getsockname()[1]}/{token}/"
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            tell(f"Review at {address} (Ctrl-C stops it). Answers are saved to {answers}.")
            builds.follow_requests()
        finally:
            server.should_exit = True
            thread.join(2)  # Long enough to save an answer; a stalled client is not waited for.
