"""Taking out of Redis whatever a run or a worker has put there."""

import re
import secrets
from typing import Any, cast

from redis import Redis

from arena.pool.messages import RUNS, WORKERS

_INDEXES = ("rq:queues", "rq:workers", WORKERS, RUNS)
_ID = re.compile(r"[0-9a-f]{12,}")


def new_id(within: str = "") -> str:
    """Whatever is named after it is also swept with the id that it is `within`."""
    return within + secrets.token_hex(6)


def sweep(redis: Redis, owner: str) -> None:
    """RQ names many keys after a queue, job or worker, and all of those names hold an id of ours.

    The indexes go last, so that a sweep which is cut short is finished by whoever next reads them.
    """
    if not _ID.fullmatch(owner):
        return
    found = redis.scan_iter(match=f"*{owner}*", count=5000)
    if keys := [key for key in found if key.startswith((b"rq:", b"arena:"))]:
        redis.delete(*keys)
    for index in _INDEXES:
        if members := [each for each in cast(Any, redis.smembers(index)) if owner.encode() in each]:
            redis.srem(index, *members)
