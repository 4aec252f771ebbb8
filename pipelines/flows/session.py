"""Prefect for one command: the server at PREFECT_API_URL, or else a private one that ends with the command."""

import logging
import os
import secrets
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock

from edentts.model.errors import require
from edentts.stages import paths
from edentts.stages.corpus.urls import public_form
from edentts.stages.exits import INTERRUPTED

HOME = paths.STATE / "prefect"
HOST = "127.0.0.1"
STOP_SECONDS = 15
OUR_CODE = Path(__file__).parents[1]


def configured_server() -> str | None:
    return os.environ.get("PREFECT_API_URL") or None


class Session:
    """Made before Prefect is imported, which is when it reads its settings."""

    def __init__(self, project: Path) -> None:
        self._home = project / HOME
        self._listener = None if configured_server() else socket.create_server((HOST, 0))
        if self._listener:
            self._home.mkdir(parents=True, exist_ok=True)
            password = f"edentts:{secrets.token_hex()}"
            bypassed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
            os.environ.update(
                PREFECT_HOME=str(self._home),
                PREFECT_API_URL=f"http://{HOST}:{self._listener.getsockname()[1]}/api",
                PREFECT_API_AUTH_STRING=password,
                PREFECT_SERVER_API_AUTH_STRING=password,
                PREFECT_SERVER_UI_ENABLED="false",
                PREFECT_SERVER_REGISTER_BLOCKS_ON_START="false",
                no_proxy=f"{bypassed},{HOST}" if bypassed else HOST,
            )

    @contextmanager
    def connected(self, scheduling: bool = False) -> Iterator[None]:
        from prefect import get_client

        _show_only_our_lines()
        # Prefect records a SIGTERM and then passes it on. As an interrupt, it lets the record be saved.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with _private_server(self._listener, self._home, scheduling) if self._listener else nullcontext():
            with get_client(sync_client=True) as client:
                require(
                    client.api_healthcheck() is None,
                    f"no Prefect server answers at {public_form(str(client.api_url))}; "
                    "start it, or correct or unset PREFECT_API_URL",
                )
            try:
                yield
            except KeyboardInterrupt:
                # A second signal, such as `timeout` sends, can leave Prefect waiting for its own threads for ever.
                deadline = threading.Timer(STOP_SECONDS, os._exit, [INTERRUPTED])
                deadline.daemon = True
                deadline.start()
                raise


def _show_only_our_lines() -> None:
    """Prefect's own lines, with their tracebacks, are kept in its record."""
    console = logging.StreamHandler()
    console.addFilter(lambda record: Path(record.pathname).is_relative_to(OUR_CODE))
    logger = logging.getLogger("prefect")
    logger.addHandler(console)
    logger.propagate = False
    for worker in ("APILogWorker", "EventsWorker"):  # they warn that they are finishing
        logging.getLogger(worker).setLevel(logging.ERROR)


@contextmanager
def _private_server(listener: socket.socket, home: Path, scheduling: bool) -> Iterator[None]:
    """In a thread. Prefect's own temporary server is a process, which imports it all again and outlives a kill."""
    import uvicorn
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker
    from prefect.server.api.server import create_app

    app = create_app(ephemeral=not scheduling, final=True)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="on"))
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    # Two first flows must not both make the database's tables.
    with FileLock(home / "start.lock"):
        thread.start()
        while thread.is_alive() and not server.started:
            thread.join(0.02)
    require(server.started, f"Prefect cannot start; move {home}, which holds only the history of flows, aside")
    try:
        yield
    finally:
        APILogWorker.drain_all()
        EventsWorker.drain_all()
        server.should_exit = True
        thread.join()
