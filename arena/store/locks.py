"""Work in a home that only one process may do at a time."""

import contextlib
import fcntl
from collections.abc import Iterator
from pathlib import Path

from arena.model import InputError


@contextlib.contextmanager
def exclusive(home: Path, name: str, refusal: str) -> Iterator[None]:
    """The lock dies with its holder."""
    locks = home / "locks"
    locks.mkdir(exist_ok=True)
    with (locks / name).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(refusal) from None
        yield
