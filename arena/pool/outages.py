"""A director's patience with a Redis that does not answer."""

import time
from collections.abc import Callable

from redis import RedisError

from arena.model import ArenaError
from arena.model.text import one_line

OUTAGE_SECONDS = 60
_RETRY_SECONDS = 0.25


class Outage:
    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._since: float | None = None

    def end(self) -> None:
        self._since = None

    def wait_out(self, error: RedisError) -> None:
        """Waits a moment, or gives up if there has been no `end` for too long."""
        if self._since is None:
            self._say(f"Cannot use Redis; waiting up to {OUTAGE_SECONDS} s for it to come back.")
            self._since = time.monotonic()
        if time.monotonic() - self._since > OUTAGE_SECONDS:
            raise ArenaError(
                f"Redis has been out of use for {OUTAGE_SECONDS} s ({one_line(str(error), 120)}). "
                "Nothing stored is lost: bring it back and run the same command again."
            )
        time.sleep(_RETRY_SECONDS)
