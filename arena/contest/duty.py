"""What the conductor gives each of its duties."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass

from arena.api.home import Home
from arena.pool.connection import client
from arena.pool.leftovers import new_id
from arena.pool.queues import RunQueues

# Which work a free worker takes first.
ANALYSIS, BACKGROUND, TOURNAMENT, CHALLENGE, NEWCOMER, SUBMISSION = range(-2, 4)


@dataclass(frozen=True, slots=True)
class Post:
    """A duty runs until `stop` is set. It keeps its state in the store, so it can start afresh."""

    home: Home
    redis: str
    workers: int  # On this machine.
    needs_sandbox: bool
    stop: threading.Event


@contextlib.contextmanager
def open_queues(post: Post, name: str, priority: int) -> Iterator[RunQueues]:
    queues = RunQueues(client(post.redis), new_id(), name, needs_sandbox=post.needs_sandbox)
    with contextlib.closing(queues):
        queues.presence.priority = priority
        yield queues
