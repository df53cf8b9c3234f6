"""One private h2o server for this process, started through R and never left behind."""

import atexit
import socket
import subprocess
import sys
import tempfile
import uuid
from dataclasses import dataclass
from functools import cache

import psutil

from parity.reference import bridge
from parity.reference.bridge import RError, RUnavailableError
from parity.reference.h2o_guard import find_server

# Before each upload h2o's client forces a full garbage collection in R, only to free old frames
# sooner. With the suite's packages loaded, that takes longer than fitting a small network.
_SKIP_COLLECTIONS = 'utils::assignInNamespace(".h2o.gc", function() NULL, "h2o")'


@dataclass(frozen=True)
class Server:
    """The running server: its Java process, and its port on 127.0.0.1."""

    process: psutil.Process
    port: int

    def is_running(self) -> bool:
        try:
            return self.process.is_running() and self.process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False


def require_h2o() -> Server:
    """Start h2o unless this process has already, and connect R's package to it.

    A server that failed to start or has died is not replaced: each later call raises
    `RUnavailableError` at once, so that a run fails quickly and says why.
    """
    server = _start_once()
    if isinstance(server, Exception):
        raise RUnavailableError(f"h2o did not start: {server}")
    if not server.is_running():
        raise RUnavailableError("the h2o server has died during this run")
    return server


@cache
def _start_once() -> Server | Exception:
    bridge.start()
    name, port = f"parity_{uuid.uuid4().hex}", _free_port()
    folder = tempfile.mkdtemp(prefix="parity-h2o-")
    _post_guard(name, folder)
    try:
        bridge.reference("h2o", "start_h2o")(port=port, name=name, ice_root=folder)
        bridge.run(_SKIP_COLLECTIONS)
    except (RError, RUnavailableError) as error:
        return error
    processes = find_server(name)
    return Server(processes[0], port) if processes else RError("its process ended at once")


def _post_guard(name: str, folder: str) -> None:
    """Start the process that ends the server when this one ends, however that happens.

    Signal handlers would not do: R replaces Python's, and none runs after SIGKILL.
    """
    guard = subprocess.Popen(
        [sys.executable, "-m", "parity.reference.h2o_guard", name, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        start_new_session=True,  # Out of the reach of Ctrl-C.
    )
    atexit.register(guard.communicate, b"stop\n")


def _free_port() -> int:
    """A free port whose successor is free too, since h2o reserves both."""
    while True:
        with socket.socket() as first, socket.socket() as second:
            first.bind(("127.0.0.1", 0))
            port = first.getsockname()[1]
            try:
                second.bind(("127.0.0.1", port + 1))
            except (OSError, OverflowError):
                continue
            return port
