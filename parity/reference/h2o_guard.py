"""A small process that outlives its parent just long enough to end the parent's h2o server.

It waits on a pipe, which the system closes when the parent ends, even by a crash or a signal.
"""

import contextlib
import itertools
import shutil
import signal
import sys

import psutil


def find_server(name: str) -> list[psutil.Process]:
    """The processes started with ``-name <name>``. The name is random, so they can only be ours."""
    return [
        process
        for process in psutil.process_iter(["cmdline"])
        if ("-name", name) in itertools.pairwise(process.info["cmdline"] or ())
    ]


def guard(name: str, folder: str) -> None:
    """Wait for a line or the end of the input, then end the server and delete its files."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.stdin.readline()
    # The server holds nothing worth saving. Looking again waits until it has gone.
    while processes := find_server(name):
        for process in processes:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(processes, timeout=0.1)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    guard(*sys.argv[1:])
