"""When a job that is in no queue and with no worker counts as lost."""

import time
from collections.abc import Container, Iterable

from arena.pool.messages import HEARTBEAT_SECONDS

_MISSING_SECONDS = 2.5 * HEARTBEAT_SECONDS  # A worker that has just taken it has yet to say so.


class Losses:
    def __init__(self) -> None:
        self._missing_since: dict[str, float] = {}

    def among(self, jobs: Iterable[str], accounted_for: Container[str]) -> list[str]:
        """Call it at each inspection, with all the jobs that are out."""
        now, before = time.monotonic(), self._missing_since
        missing = {job: before.get(job, now) for job in jobs if job not in accounted_for}
        self._missing_since = missing
        return [job for job, since in missing.items() if now - since > _MISSING_SECONDS]
