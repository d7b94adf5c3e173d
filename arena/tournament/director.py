"""The director: planned games minus finished games is the work left."""

import contextlib
import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from arena.model import Tournament
from arena.pool.assembly import open_pool
from arena.pool.dispatcher import Dispatcher, Principal
from arena.store import Store, line_hash
from arena.tournament.course import Course
from arena.tournament.formats import games_wanted
from arena.tournament.pace import Pace
from arena.tournament.schedule import Schedule
from arena.tournament.soundness import objection_to


@dataclass(frozen=True, slots=True)
class Oversight:
    """How a server steers one of its directors. Both functions are asked several times a second."""

    is_called_off: Callable[[], bool] = lambda: False
    priority: Callable[[], int] = lambda: 0
    needs_sandbox: bool = False


_UNSUPERVISED = Oversight()
_PLANNED_AT_A_TIME = 4000  # Games, so that topping up a large pool never holds up its results.


def _top_up(pool: Dispatcher, schedule: Schedule) -> None:
    games = 0
    while games < _PLANNED_AT_A_TIME and pool.has_room:
        if not (batch := schedule.next_batch(pool.workers)):
            return
        pool.send(batch)
        games += len(batch)


def direct(
    store: Store,
    tournament: Tournament,
    *,
    redis: str | None,
    workers: int,
    cache: Path,
    say: Callable[[str], None],
    progress: Callable[[int, int], None],
    course: Course | None,
    oversight: Oversight = _UNSUPERVISED,
) -> None:
    """Returns when the format wants no more games, or none that is not set aside.

    The caller holds the tournament's lock. If it is called off, the games being played stay
    planned, and the next director plays them from the start.
    """
    name, pace = tournament.name, Pace(tournament)
    objection = functools.partial(objection_to, tournament.settings)
    terms = oversight.priority(), oversight.needs_sandbox
    principal = Principal(tournament, store.bots.bundle, objection, say, *terms)
    with open_pool(principal, redis, workers, cache) as pool:
        schedule = Schedule(store, tournament, pace, say, course)
        played, total = store.games.count_played(name), games_wanted(tournament)
        while not oversight.is_called_off():
            pool.set_priority(oversight.priority())
            pool.show_progress(played, total)
            progress(played, total)
            if pool.has_room:
                # One commit for all: the pool queues nothing until it is asked for news. But a
                # course may first rate every game, which is too long to keep other writers out.
                with contextlib.nullcontext() if course else store.database.writing():
                    _top_up(pool, schedule)
            if course and course.is_over:
                with store.database.writing():
                    if not oversight.is_called_off():  # It may just have been extended.
                        store.tournaments.stop(name)
                progress(played, played)
                return
            if not pool.is_busy:
                return
            news = pool.news()
            if news.played:
                store.games.add_records(name, news.played)
            for plan, record in news.played:
                pace.learn(plan, record)
                if course:
                    line = line_hash(record.moves)
                    course.add(plan.black, plan.white, plan.opening_number, record.result, line)
            for games, cause in news.set_aside:
                store.games.set_aside(name, games, cause)
            played += len(news.played)
