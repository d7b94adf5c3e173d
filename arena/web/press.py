"""A showcase in a process of its own, where its sums hold up no request and give way to games."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any

from arena.model import ArenaError

_NICENESS = 10


class Press:
    """It starts when it is first asked, and leaves when its stdin closes."""

    def __init__(self, home: Path) -> None:
        self._home, self._lock = home, threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, method: str, arguments: tuple[Any, ...]) -> tuple[Any, float]:
        """What that method of `Showcase` returns, and what it cost in CPU seconds."""
        with self._lock:
            if not self._process or self._process.poll() is not None:
                command = [sys.executable, "-P", "-m", __name__, str(self._home)]
                self._process = subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
                )
            assert self._process.stdin
            assert self._process.stdout
            try:
                pickle.dump((method, arguments), self._process.stdin)
                self._process.stdin.flush()
                value, cost = pickle.load(self._process.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                self._process.kill()
                self._process.wait()
                raise ArenaError("This page could not be made: try again.") from None
        if isinstance(value, ArenaError):
            raise value
        return value, cost


def _work(home: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server.
    from arena.api.home import Home
    from arena.contest.showcase import Showcase

    showcase = Showcase(Home(home, None))
    os.nice(_NICENESS)
    while True:
        method, arguments = pickle.load(sys.stdin.buffer)
        started = time.thread_time()
        try:
            value = getattr(showcase, method)(*arguments)
        except ArenaError as error:
            value = error
        except Exception:
            traceback.print_exc()
            value = ArenaError("This page could not be made. The log says why: tell the organiser.")
        pickle.dump((value, max(showcase.cost, time.thread_time() - started)), sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    with contextlib.suppress(EOFError, BrokenPipeError):
        _work(sys.argv[1])
    os._exit(0)
