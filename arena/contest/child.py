"""What the server's child processes share: their orders, their log, and dying with it."""

import logging
import os
import signal
import sys
import threading
import time

import msgspec

_FAREWELL_SECONDS = 5


class Orders(msgspec.Struct, frozen=True):
    """Sent on stdin, since a command line would show Redis's password to every user."""

    home: str
    workers: int
    redis: str | None
    host: str
    gateway_port: int
    certificate: str | None
    key: str | None
    needs_sandbox: bool  # Whether workers without one are kept from the bots.


def start_log() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("arena").setLevel(logging.INFO)


def take_orders() -> tuple[Orders, threading.Event]:
    """The event is set when the server has gone, however it went."""
    if not (line := sys.stdin.buffer.readline()):
        sys.exit()
    stop = threading.Event()

    def await_the_end() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.set()
        time.sleep(_FAREWELL_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGTERM, lambda number, frame: stop.set())
    threading.Thread(target=await_the_end, daemon=True).start()
    start_log()
    return msgspec.json.decode(line, type=Orders), stop


def report_ready(value: object = None) -> None:
    """The one line that a child writes to stdout."""
    print(msgspec.json.encode({"ready": value}).decode(), flush=True)


def report_failure(sentence: str) -> None:
    print(msgspec.json.encode({"error": sentence}).decode(), flush=True)
