"""Jobs other than games: each goes out alone, and is watched until it ends or is found lost."""

import itertools
import time

from arena.pool import presence
from arena.pool.losses import Losses
from arena.pool.messages import HEARTBEAT_SECONDS, WorkerPresence
from arena.pool.queues import MOST_REPORTS, RunQueues
from arena.sandbox import Isolation

LOST = "Its worker or Redis died."
REPORT_WAIT = 0.2


class Errands:
    def __init__(self, queues: RunQueues, function: str) -> None:
        self._queues, self._function, self.run = queues, function, queues.presence.id
        self._out: dict[str, str] = {}  # The queue of each.
        self._losses = Losses()
        self._numbers, self._inspected = itertools.count(1), 0.0
        self.workers: list[WorkerPresence] = []  # Those that may take them.
        self.waiting: set[str] = set()  # Those that none had taken at the last inspection.

    def new_id(self) -> str:
        return f"{self.run}-{next(self._numbers)}"

    def send(
        self, job_id: str, job: object, about: str, seconds: int, declined: tuple[str, ...] = ()
    ) -> None:
        queue = self._queues.name_for(declined)
        self._out[job_id] = queue  # First: if Redis does not take it, it is found lost.
        self._queues.enqueue_job(queue, self._function, job_id, job, about, seconds)

    def end(self, job_id: str) -> None:
        del self._out[job_id]

    def withdraw(self, job_id: str) -> None:
        self._queues.withdraw(self._out[job_id], job_id)
        self.end(job_id)

    def is_inspection_due(self, reports_read: int) -> bool:
        """Not while there are reports to read, which may end a job that looks lost."""
        is_time = time.monotonic() - self._inspected >= HEARTBEAT_SECONDS
        return is_time and reports_read < MOST_REPORTS

    def inspect(self) -> list[str]:
        """Returns the jobs that are lost, for the caller to withdraw."""
        now, entry = time.monotonic(), self._queues.presence
        self.waiting, everyone = self._queues.waiting(), presence.workers(self._queues.redis)
        self._inspected, entry.queued = now, len(self.waiting)
        self.workers = [
            worker
            for worker in everyone
            if worker.serves(self.run)
            and (worker.isolation == Isolation.BUBBLEWRAP.value or not entry.needs_sandbox)
        ]
        in_use = set(self._out.values())
        entry.queues = {q: each for q, each in entry.queues.items() if not each or q in in_use}
        accounted_for = self.waiting | {worker.batch for worker in everyone}
        return self._losses.among(self._out, accounted_for)
