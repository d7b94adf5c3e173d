"""The ladder's games: which go out next, and what comes back. Only its start reads them all."""

import time
from collections.abc import Callable

from arena.api.home import Home
from arena.contest.ladder.bench import Bench
from arena.contest.ladder.choice import Matchmaker
from arena.contest.ladder.standings import Standings
from arena.model import Pairing, PlannedGame
from arena.pool import remotes
from arena.pool.dispatcher import News
from arena.pool.flights import Games
from arena.tournament.pace import Pace
from arena.tournament.planner import Planner

_BATCH_SECONDS = 3.0  # Submissions and challenges wait for a batch to end.
_GAMES_BETWEEN_FITS = 1000


class LadderSchedule:
    def __init__(self, home: Home, name: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._home, self._store, self._name = home, home.store, name
        self.tournament = home.tournament(name)
        self._planner = Planner(self._store, self.tournament, home.say)
        self._standings = Standings(self._store.games.result_counts(name))
        self._matchmaker, self._pace = Matchmaker(self._standings, clock), Pace(self.tournament)
        self.bench, self.played = Bench(clock), self._store.games.count_played(name)
        self._seen: object = None
        self._remote: set[int] = set()  # Of the current versions,
        self._absent: set[int] = set()  # and of those, the ones that are not connected.
        self._out: dict[str, PlannedGame] = {}
        self._placements: set[str] = set()  # The games that go ahead of other work.
        self._left_over: dict[Pairing, list[PlannedGame]] = {}  # Planned, and not handed out.
        self._keep(self._store.games.unplayed(name))
        self.look()
        self._refit()

    def look(self) -> None:
        """Takes in new versions, withdrawals, and which remote bots are there."""
        store = self._store
        barred = store.contest.rules().disqualified
        state = store.bots.newest_id(), barred, store.tournaments.withdrawals(self._name)
        if state != self._seen:
            with store.database.writing():
                store.tournaments.enter_all(self._name, store.contest.rules().disqualified)
            self._follow(barred)
            self._seen = state
        bots = self.tournament.entrants
        here = remotes.connected(self._home.cache) if self._remote else frozenset()
        self._absent = {slot for slot in self._remote if bots[slot].label not in here}

    def _follow(self, barred: tuple[str, ...]) -> None:
        before, self.tournament = self.tournament, self._home.tournament(self._name)
        for follower in (self._planner, self._pace):
            follower.follow(self.tournament)
        self._standings.follow(self.tournament, barred)
        bots, owners = self.tournament.entrants, self._store.contest.owners()
        current = {slot: bots[slot] for slot in self._standings.current}
        self._remote = {slot for slot, bot in current.items() if bot.remote}
        self._matchmaker.authors = {
            slot: f"#{owners[bot.name]}" if bot.name in owners else bot.name
            for slot, bot in current.items()
            if not bot.house
        }
        if before.withdrawn - self.tournament.withdrawn:  # Their unplayed games are due again.
            self._left_over = {}
            self._keep([p for p in self._store.games.unplayed(self._name) if p.id not in self._out])

    def _refit(self) -> None:
        self._standings.refit()
        self._fitted_at = self.played

    def _keep(self, plans: list[PlannedGame]) -> None:
        for plan in plans:
            self._left_over.setdefault(plan.pairing, []).append(plan)

    def _under_way(self) -> list[PlannedGame]:
        """Those with a remote bot that has gone may wait for days, so nothing counts on them."""
        bots, here = self.tournament.entrants, self._remote - self._absent
        return [
            plan
            for plan in self._out.values()
            if all(slot in here or not bots[slot].remote for slot in plan.pairing)
        ]

    def _free(self) -> list[int]:
        engaged = {slot for plan in self._out.values() for slot in plan.pairing} & self._remote
        away = self._absent | engaged
        return [s for s in self._standings.current if s not in away and s not in self.bench]

    def _may_meet(self, slot: int, other: int) -> bool:
        pairing = min(slot, other), max(slot, other)
        return pairing not in self.bench and not self._remote.issuperset(pairing)

    @property
    def is_waiting(self) -> bool:
        """Whether any result is to be expected."""
        return bool(self._under_way())

    @property
    def is_placing(self) -> bool:
        """Whether a new version waits for games, or for a place in the queue."""
        under_way = self._under_way()
        if any(plan.id in self._placements for plan in under_way):
            return True
        if not any(map(self._matchmaker.is_newcomer, free := self._free())):
            return False
        choice = self._matchmaker.choose(free, (), self._may_meet)
        return bool(choice and choice.is_placement)

    @property
    def longest_game_seconds(self) -> float:
        return max((self._pace.pair_seconds(p.pairing) / 2 for p in self._out.values()), default=0)

    def next_batch(self) -> Games:
        """Empty while the ladder rests."""
        free = set(self._free())
        # A pair that is begun is finished first, which keeps the colours even.
        for pairing in self._left_over:
            if free.issuperset(pairing) and self._may_meet(*pairing):
                return self._hand_out(pairing)
        under_way = (plan.pairing for plan in self._under_way())
        if not (choice := self._matchmaker.choose(sorted(free), under_way, self._may_meet)):
            return ()
        pairs = min(choice.most_pairs, max(1, self._games_in_batch(choice.pairing) // 2))
        plans = self._planner.plan(choice.pairing, pairs)
        self._matchmaker.charge(choice, len(plans))
        if choice.is_placement:
            self._placements.update(plan.id for plan in plans)
        self._keep(list(plans))
        return self._hand_out(choice.pairing)

    def _games_in_batch(self, pairing: Pairing) -> int:
        return max(1, int(2 * _BATCH_SECONDS / self._pace.pair_seconds(pairing)))

    def _hand_out(self, pairing: Pairing) -> Games:
        plans, count = self._left_over.pop(pairing), self._games_in_batch(pairing)
        self._keep(plans[count:])
        self._out |= {plan.id: plan for plan in plans[:count]}
        return tuple(plans[:count])

    def take(self, news: News) -> None:
        if news.played:
            self._store.games.add_records(self._name, news.played)
        for plan, record in news.played:
            del self._out[plan.id]
            self._placements.discard(plan.id)
            self._pace.learn(plan, record)
            self._standings.add(plan.black, plan.white, record.result)
            self.bench.played(plan, record)
        for games, cause in news.set_aside:
            self._store.games.set_aside(self._name, games, cause)
            self._keep([self._out.pop(plan.id) for plan in games])
            self.bench.set_aside(games[0].pairing)
        self.played += len(news.played)
        if self.played - self._fitted_at >= _GAMES_BETWEEN_FITS:
            self._refit()

    def recall(self) -> None:
        """The pool has closed, so what it held goes out again."""
        self._keep(list(self._out.values()))
        self._out = {}
