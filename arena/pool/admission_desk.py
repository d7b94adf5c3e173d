"""The director's side of admissions: jobs go out, and each comes back with an ending."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from arena.model import BotVersion, Settings
from arena.pool.admissions import Admission, Progress, longest_seconds
from arena.pool.errands import LOST, REPORT_WAIT, Errands
from arena.pool.messages import Wanted, WorkerPresence
from arena.pool.queues import RunQueues

_JOB = "arena.pool.admissions.admit"
_REPORT = msgspec.json.Decoder(Progress | Wanted)


@dataclass(slots=True)
class _Flight:
    ticket: int
    job: Admission
    bundle: bytes  # The store drops its own when the submission is withdrawn.
    declined: str = ""  # Why the last worker could not run it.


class Desk:
    """A job ends as "declined" only when no worker that is present can run it."""

    def __init__(self, queues: RunQueues) -> None:
        self._queues, self._run = queues, queues.presence.id
        self._flights: dict[str, _Flight] = {}
        self._errands = Errands(queues, _JOB)

    @property
    def workers(self) -> list[WorkerPresence]:
        return self._errands.workers

    def send(
        self, ticket: int, bot: BotVersion, bundle: bytes, settings: Settings, *, hurried: bool
    ) -> None:
        self._launch(ticket, Admission(self._run, "", bot, settings, hurried), bundle)

    def _launch(self, ticket: int, job: Admission, bundle: bytes, declined: str = "") -> None:
        job = msgspec.structs.replace(job, id=self._errands.new_id())
        self._flights[job.id] = _Flight(ticket, job, bundle, declined)
        marks = (job.bot.bundle,) if declined else ()
        self._errands.send(job.id, job, f"admitting {job.bot.name}", longest_seconds(job), marks)

    def hear(self, listener: Callable[[int, Progress], None]) -> None:
        """Waits a moment for progress, and gives each with its ticket. Raises RedisError."""
        reports = self._queues.read(_REPORT, REPORT_WAIT)
        for report in reports:
            if isinstance(report, Wanted):
                for each in self._flights.values():
                    if each.job.bot.bundle == report.bundle:
                        self._queues.offer(report.bundle, each.bundle)
            elif flight := self._flights.get(report.job):
                if report.stage not in ("building", "checking"):
                    del self._flights[report.job]
                    self._errands.end(report.job)
                if report.stage == "declined":
                    self._launch(flight.ticket, flight.job, flight.bundle, report.error)
                else:
                    listener(flight.ticket, report)
        if self._errands.is_inspection_due(len(reports)):
            self._inspect(listener)

    def _inspect(self, listener: Callable[[int, Progress], None]) -> None:
        lost = self._errands.inspect()
        for job_id, flight in list(self._flights.items()):
            bundle = (flight.job.bot.bundle,)
            is_wanted = any(worker.accepts(self._run, bundle) for worker in self.workers)
            if flight.declined and job_id in self._errands.waiting and not is_wanted:
                ending = Progress(job_id, "declined", error=flight.declined)
            elif job_id in lost:
                ending = Progress(job_id, "failed", error=LOST)
            else:
                continue
            self._errands.withdraw(job_id)
            del self._flights[job_id]
            listener(flight.ticket, ending)
