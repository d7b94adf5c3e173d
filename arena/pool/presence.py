"""Who is there: entries that vanish soon after their owner stops renewing them."""

import contextlib
import threading
from typing import Any, TypeVar, cast

import msgspec
from redis import Redis, RedisError

from arena.pool.leftovers import sweep
from arena.pool.messages import (
    HEARTBEAT_SECONDS,
    PRESENCE_SECONDS,
    RUNS,
    WORKERS,
    Presence,
    RunPresence,
    WorkerPresence,
)

_Presence = TypeVar("_Presence", RunPresence, WorkerPresence)
_FAREWELL_SECONDS = 0.5


class Heartbeat:
    """Keeps publishing `entry`, which its owner goes on changing, from a thread of its own."""

    def __init__(self, redis: Redis, entry: RunPresence | WorkerPresence) -> None:
        self._redis, self._entry = redis, entry
        self._index = RUNS if isinstance(entry, RunPresence) else WORKERS
        self._key = f"{self._index}:{entry.id}"
        self._stopped, self._lock = threading.Event(), threading.Lock()
        self.beat()
        threading.Thread(target=self._keep_beating, daemon=True).start()

    def _keep_beating(self) -> None:
        while not self._stopped.wait(HEARTBEAT_SECONDS):
            self.beat()

    def beat(self) -> None:
        with self._lock, contextlib.suppress(RedisError), self._redis.pipeline() as pipeline:
            if not self._stopped.is_set():
                pipeline.set(self._key, msgspec.json.encode(self._entry), ex=PRESENCE_SECONDS)
                pipeline.sadd(self._index, self._entry.id)
                pipeline.execute()

    def stop(self) -> None:
        """Removes all that its owner has in Redis, but does not wait for one that is silent."""
        self._stopped.set()
        farewell = threading.Thread(target=self._withdraw, daemon=True)
        farewell.start()
        farewell.join(_FAREWELL_SECONDS)

    def _withdraw(self) -> None:
        with self._lock, contextlib.suppress(RedisError):
            self._redis.delete(self._key)
            sweep(self._redis, self._entry.id)


def _present(redis: Redis, index: str, kind: type[_Presence]) -> list[_Presence]:
    ids = sorted(each.decode(errors="replace") for each in cast(Any, redis.smembers(index)))
    entries = cast(Any, redis.mget([f"{index}:{each}" for each in ids])) if ids else []
    present = []
    for owner, entry in zip(ids, entries, strict=True):
        if entry is None:
            sweep(redis, owner)
            continue
        with contextlib.suppress(msgspec.DecodeError):
            present.append(_decode(entry, kind))
    return present


def _decode(entry: bytes, kind: type[_Presence]) -> _Presence:
    try:
        return msgspec.json.decode(entry, type=kind)
    except msgspec.ValidationError:  # Another version's, whose other fields may be anything.
        stranger = msgspec.json.decode(entry, type=Presence)
        return kind(stranger.id, stranger.wire)


def runs(redis: Redis) -> list[RunPresence]:
    return _present(redis, RUNS, RunPresence)


def workers(redis: Redis) -> list[WorkerPresence]:
    return _present(redis, WORKERS, WorkerPresence)
