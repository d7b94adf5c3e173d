"""The server's other processes: started, started again when they die, and stopped."""

import contextlib
import json
import logging
import subprocess
import sys
import threading
from typing import Any

import msgspec

from arena.contest.child import Orders
from arena.model import ArenaError

_AGAIN_SECONDS = 1.0
_STOP_SECONDS = 6
_log = logging.getLogger("arena.web")


class Child:
    """It leaves when its stdin closes, so it cannot outlive the server."""

    def __init__(self, name: str, module: str, orders: Orders) -> None:
        self.name, self.orders, self._module = name, orders, module
        self._stopped, self._lock = threading.Event(), threading.Lock()
        self._process = self._start()

    def _start(self) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", self._module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        assert process.stdin
        with contextlib.suppress(BrokenPipeError):
            process.stdin.write(msgspec.json.encode(self.orders) + b"\n")
        return process

    def await_ready(self) -> Any:
        """Returns what it reports. From then on it is kept running."""
        assert self._process.stdout
        report = json.loads(self._process.stdout.readline() or "{}")
        if "ready" not in report:
            raise ArenaError(report.get("error", f"The {self.name} did not start: see above."))
        threading.Thread(target=self._keep_running, daemon=True).start()
        return report["ready"]

    def _keep_running(self) -> None:
        while True:
            status = self._process.wait()
            if self._stopped.wait(_AGAIN_SECONDS):
                return
            _log.error("The %s ended with status %d, and starts again.", self.name, status)
            with self._lock:
                if not self._stopped.is_set():
                    self._dismiss()
                    self._process = self._start()

    @property
    def is_running(self) -> bool:
        return self._process.returncode is None

    def _dismiss(self) -> None:
        for pipe in (self._process.stdin, self._process.stdout):
            assert pipe
            pipe.close()

    def stop(self) -> None:
        with self._lock:
            self._stopped.set()
            self._dismiss()
        try:
            self._process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
