"""Answers that cost too much to work out for each of 200 spectators."""

import asyncio
import hashlib
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fastapi import Request, Response

from arena.model import ArenaError
from arena.store import Store

Ask = Callable[[str, tuple[Any, ...]], tuple[Any, float]]  # As `Press.ask`.
REST = 8  # An answer is kept this many times as long as it took, which bounds its share of a core.
_WORTH_WAITING = 0.05  # For a dearer one, the last answer stands in while the next is worked out,
_TOO_OLD = 20  # unless nobody has asked for so many seconds.
_KEPT = 100


@dataclass(slots=True)
class _Entry:
    value: Any = None
    revision: int | None = None  # Of the store, just before the value was worked out.
    made: float = float("-inf")
    cost: float = 0.0
    asked: float = float("-inf")
    renewal: "asyncio.Task[ArenaError | None] | None" = None


class Recent:
    """Use it from the event loop only."""

    def __init__(self, store: Store, ask: Ask) -> None:
        self._store, self._ask = store, ask
        self._entries: OrderedDict[str, _Entry] = OrderedDict()

    async def get(self, method: str, *arguments: Any) -> Any:
        key = repr((method, arguments))
        entry = self._entries[key] = self._entries.pop(key, _Entry())
        now, revision = time.monotonic(), self._store.database.revision()
        if revision != entry.revision and now - entry.made >= REST * entry.cost:
            if not entry.renewal:
                entry.renewal = asyncio.create_task(self._renew(entry, revision, method, arguments))
            must_wait = entry.cost < _WORTH_WAITING or now - entry.asked > _TOO_OLD
            if must_wait and (error := await asyncio.shield(entry.renewal)):
                self._entries.pop(key, None)  # So wrong addresses crowd nothing out.
                raise error
        if len(self._entries) > _KEPT:
            self._entries.popitem(last=False)
        entry.asked = now
        return entry.value

    async def _renew(
        self, entry: _Entry, revision: int, method: str, arguments: tuple[Any, ...]
    ) -> ArenaError | None:
        try:
            entry.value, entry.cost = await asyncio.to_thread(self._ask, method, arguments)
        except ArenaError as error:
            entry.cost = 0.0  # So the next to ask waits, and is told.
            return error
        finally:
            entry.renewal = None
        entry.revision, entry.made = revision, time.monotonic()
        return None


def unless_unchanged(request: Request, body: bytes, media_type: str = "text/html") -> Response:
    tag = {"ETag": f'W/"{hashlib.blake2b(body, digest_size=12).hexdigest()}"'}
    if request.headers.get("if-none-match") == tag["ETag"]:
        return Response(status_code=304, headers=tag)
    return Response(body, headers=tag, media_type=media_type)
