"""Which games go out next. A game is stored as planned before anyone hears of it."""

from collections import deque
from collections.abc import Callable

from arena.model import Pairing, PlannedGame, Tournament
from arena.store import Store
from arena.tournament.backlog import Backlog
from arena.tournament.course import Course
from arena.tournament.formats import pairs_wanted
from arena.tournament.pace import Pace
from arena.tournament.planner import Planner

# A batch is long enough to pay for starting two bots, and gets shorter as the work runs out.
_LAST_BATCH, _SHORT_BATCH, _LONGEST_BATCH = 1.0, 2.0, 15.0
_MOST_PAIRS = 500
_FIRST_TEST_BATCH = 4  # Pairs.
_LONGEST_TEST_BATCH = 5.0  # Seconds. Later pairs count only when it has been played.
_LONG_GAME = 2.0  # Seconds. Worth a start of its own, if a worker would otherwise idle.


class Schedule:
    def __init__(
        self,
        store: Store,
        tournament: Tournament,
        pace: Pace,
        say: Callable[[str], None],
        course: Course | None = None,
    ) -> None:
        """A format that may stop early needs its `course`."""
        self._course = course
        self._store, self._tournament, self._pace = store, tournament, pace
        planner = Planner(store, tournament, say)
        self._plan, self._planned = planner.plan, planner.planned
        unplanned = {
            pairing: left
            for pairing, wanted in pairs_wanted(tournament).items()
            if (left := wanted - self._planned.get(pairing, 0)) > 0
        }
        self._backlog = Backlog(unplanned, len(tournament.entrants), pace)
        self._second_half: tuple[PlannedGame, ...] = ()  # Of a pair that was split.
        # Planned and not handed out: those of an earlier run, or the rest of a round.
        self._left_over: dict[Pairing, deque[PlannedGame]] = {}
        for plan in store.games.unplayed(tournament.name):
            self._left_over.setdefault(plan.pairing, deque()).append(plan)

    def next_batch(self, workers: int) -> tuple[PlannedGame, ...]:
        """Empty when every game has been handed out, or the next ones wait for results."""
        if batch := self._second_half:
            self._second_half = ()
            return batch
        if course := self._course:
            if course.is_over:
                return ()
            if course.is_sequential and not self._left_over:
                return self._next_of_test(course, workers)
            if not self._left_over:
                self._plan_round(course)
        for pairing, plans in self._left_over.items():
            count = min(len(plans), 2 * self._pairs_in(_SHORT_BATCH, pairing))
            batch = tuple(plans.popleft() for _ in range(count))
            if not plans:
                del self._left_over[pairing]
            return batch
        return self._next_of_backlog(workers) if self._backlog.total and not course else ()

    def _next_of_backlog(self, workers: int) -> tuple[PlannedGame, ...]:
        """At most half of a worker's share of what is left, so that all finish together."""
        backlog = self._backlog
        pairing = backlog.whose_turn()
        share = backlog.seconds / (2 * workers) if workers > 1 else _LONGEST_BATCH
        seconds = min(max(share, _LAST_BATCH), _LONGEST_BATCH)
        pairs = min(self._pairs_in(seconds, pairing), backlog.pairs[pairing])
        backlog.take(pairs)
        batch = self._plan(pairing, pairs)
        is_among_last = workers > 1 and backlog.total < workers
        if is_among_last and pairs == 1 and self._pace.pair_seconds(pairing) >= 2 * _LONG_GAME:
            batch, self._second_half = batch[:1], batch[1:]
        return batch

    def _next_of_test(self, course: Course, workers: int) -> tuple[PlannedGame, ...]:
        """What is played beyond the deciding pair is wasted, so it never runs far ahead."""
        if not self._backlog.total:
            return ()
        pairing = self._backlog.whose_turn()
        settled = course.evidence.pairings[pairing].settled
        # Quick bots take longer to start than to play, so their batches grow sooner.
        brief = min(settled // workers, self._pairs_in(_SHORT_BATCH, pairing))
        small = max(_FIRST_TEST_BATCH, brief, settled // (4 * workers))
        if self._planned.get(pairing, 0) - settled >= 2 * (workers + 1) * small:
            return ()
        pairs = min(small, self._pairs_in(_LONGEST_TEST_BATCH, pairing), self._backlog.total)
        self._backlog.take(pairs)
        return self._plan(pairing, pairs)

    def _plan_round(self, course: Course) -> None:
        """Stored whole, so that a resumed run finishes the same round."""
        if self._store.games.has_unplayed(self._tournament.name):
            return
        further = course.next_round(self._planned)
        with self._store.database.writing():
            self._left_over = {p: deque(self._plan(p, pairs)) for p, pairs in further.items()}

    def _pairs_in(self, seconds: float, pairing: Pairing) -> int:
        likely = seconds / self._pace.pair_seconds(pairing)
        safe = _LONGEST_BATCH / self._pace.cautious_pair_seconds(pairing)
        return max(1, int(min(likely, safe, _MOST_PAIRS)))
