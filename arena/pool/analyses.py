"""The RQ job that analyses a game, and the director's side of it."""

import traceback
from collections import Counter, deque
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct

from arena.analysis import Line, objection_to, open_engine, review
from arena.model import ArenaError, Game
from arena.model.analysis import Analysis
from arena.model.text import one_line
from arena.pool.batches import STATION, send_report
from arena.pool.errands import LOST, REPORT_WAIT, Errands
from arena.pool.flights import ERROR, LOSS, STRIKES_ALLOWED
from arena.pool.messages import WorkerPresence
from arena.pool.queues import RunQueues
from arena.submission.build import BUILD_SECONDS

_JOB = "arena.pool.analyses.analyse"
_SLOWEST_NODES_PER_SECOND = 50_000


class Request(Struct):
    run: str
    id: str
    line: Line
    nodes: int


class Reviewed(Struct, tag=True):
    job: str
    analysis: Analysis | None = None
    error: str = ""


_REPORT = msgspec.json.Decoder(Reviewed)


def analyse(payload: object) -> None:
    station, job = STATION.get(), msgspec.convert(payload, Request)
    try:
        with open_engine(station.builder, station.table.core) as engine:
            report = Reviewed(job.id, review(job.line, engine, job.nodes))
    except ArenaError as error:
        report = Reviewed(job.id, error=str(error))
    except Exception as error:
        traceback.print_exc()
        report = Reviewed(job.id, error=f"The worker failed: {error!r}")
    send_report(station.redis, job.run, report)


@dataclass(slots=True)
class News:
    analysed: list[tuple[Game, Analysis]] = field(default_factory=list)
    given_up: list[tuple[Game, str]] = field(default_factory=list)


class AnalysisDesk:
    """Each game that it is given comes back once: with a checked analysis, or given up."""

    def __init__(self, queues: RunQueues, nodes: int) -> None:
        self._queues, self._nodes, self._errands = queues, nodes, Errands(queues, _JOB)
        self._unsent, self._out, self._news = deque[Game](), dict[str, Game](), News()
        self._strikes = Counter[str]()

    @property
    def workers(self) -> list[WorkerPresence]:
        return self._errands.workers

    @property
    def room(self) -> int:
        """A game for each worker and one waiting, so that none goes idle."""
        return max(0, 2 * max(1, len(self.workers)) - len(self._unsent) - len(self._out))

    def add(self, game: Game) -> None:
        self._unsent.append(game)

    def news(self) -> News:
        """Waits a moment for some. Raises RedisError, and then loses nothing."""
        seconds = BUILD_SECONDS + self._nodes // _SLOWEST_NODES_PER_SECOND
        while self._unsent:
            game = self._out[job_id := self._errands.new_id()] = self._unsent.popleft()
            request = Request(self._errands.run, job_id, Line.of(game), self._nodes)
            self._errands.send(job_id, request, f"analysing {game.plan.id}", seconds)
        reports = self._queues.read(_REPORT, REPORT_WAIT)
        for report in reports:
            if report.job in self._out:
                self._errands.end(report.job)
                self._accept(self._out.pop(report.job), report)
        if self._errands.is_inspection_due(len(reports)):
            for job_id in self._errands.inspect():
                self._errands.withdraw(job_id)
                self._retry(self._out.pop(job_id), LOSS, LOST)
        news, self._news = self._news, News()
        return news

    def _accept(self, game: Game, report: Reviewed) -> None:
        if not report.analysis:
            self._retry(game, ERROR, one_line(report.error, 300))
        elif objection := objection_to(Line.of(game), report.analysis, self._nodes):
            self._retry(game, ERROR, f"A worker's analysis is unsound: {objection}.")
        else:
            del self._strikes[game.plan.id]
            self._news.analysed.append((game, report.analysis))

    def _retry(self, game: Game, strikes: int, cause: str) -> None:
        self._strikes[game.plan.id] += strikes
        if self._strikes[game.plan.id] < STRIKES_ALLOWED:
            self.add(game)
        else:
            del self._strikes[game.plan.id]
            self._news.given_up.append((game, cause))
