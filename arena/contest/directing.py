"""The duty that keeps a director at work on each hosted tournament that wants one."""

import contextlib
import functools
import logging
import threading
import time
from dataclasses import dataclass, field

from redis import RedisError

from arena.contest.duty import TOURNAMENT, Post
from arena.contest.rationing import ABSENCE_SECONDS, Absences, Turns, admitted
from arena.model import ArenaError, InputError, Tournament
from arena.pool import remotes
from arena.pool.connection import client
from arena.pool.status import SERVER, snapshots, workforce
from arena.store.hosted import Order
from arena.tournament.course import course_so_far
from arena.tournament.director import Oversight, direct

_LOOK_SECONDS = 0.25
_STOP_SECONDS = 1.0
_BUG = "Its director failed unexpectedly. The server's log says why."
_log = logging.getLogger("arena.directing")


def keep_directing(post: Post) -> None:
    directors = _Directors(post)
    with client(post.redis) as redis, snapshots(post.home.cache, SERVER) as publish:
        try:
            while not post.stop.wait(_LOOK_SECONDS):
                directors.review()
                with contextlib.suppress(RedisError):
                    publish(workforce(redis))
        finally:
            directors.dismiss()


@dataclass(slots=True)
class _Directors:
    post: Post
    _threads: dict[str, threading.Thread] = field(default_factory=dict)
    _dismissed: threading.Event = field(default_factory=threading.Event)
    _turns: Turns = field(default_factory=Turns)
    _absences: Absences = field(default_factory=Absences)
    _remote_bots: dict[str, frozenset[str]] = field(default_factory=dict)  # By challenge.

    def review(self) -> None:
        # In this order, so that an order read here is never one that a director has settled.
        self._threads = {name: each for name, each in self._threads.items() if each.is_alive()}
        due = self.post.home.store.hosted.due()
        playable = self._playable([order for order in due if order.challenger is not None])
        self._turns.note(bool(playable), time.monotonic())
        starting = [order for order in due if order.challenger is None]
        starting += admitted(playable, self._threads.keys(), self.post.workers)
        for order in starting:
            if order.tournament not in self._threads:
                thread = threading.Thread(target=self._carry_out, args=(order,), daemon=True)
                self._threads[order.tournament] = thread
                thread.start()

    def _playable(self, challenges: list[Order]) -> list[Order]:
        """Those with no remote bot away. One whose bot stays away is cancelled."""
        store, known = self.post.home.store, self._remote_bots
        self._remote_bots = {
            name: known[name] if name in known else _remote_in(store.tournaments.get(name))
            for name in (order.tournament for order in challenges)
        }
        present = remotes.connected(self.post.home.cache)
        away = {name: gone for name, bots in self._remote_bots.items() if (gone := bots - present)}
        for name in self._absences.overdue(away.keys(), time.monotonic()):
            why = f"{min(away[name])} was not connected for {ABSENCE_SECONDS} seconds."
            with store.database.writing():
                store.hosted.wish(name, "cancelled", why)
        return [order for order in challenges if order.tournament not in away]

    def dismiss(self) -> None:
        self._dismissed.set()
        deadline = time.monotonic() + _STOP_SECONDS
        for thread in self._threads.values():
            thread.join(max(0.0, deadline - time.monotonic()))

    def _carry_out(self, order: Order) -> None:
        store, name = self.post.home.store, order.tournament
        with contextlib.ExitStack() as stack:
            stack.callback(store.database.close)
            try:
                stack.enter_context(store.tournaments.directing(name))
            except InputError:  # `arena run` is playing it. The next review tries again.
                return
            failure = ""
            try:
                self._direct(order)
            except ArenaError as error:
                _log.error("%s: %s", name, failure := str(error))
            except Exception:
                _log.exception("%s: %s", name, failure := _BUG)
            if not self._is_called_off(order):
                store.hosted.settle(order, failure)
                _log.info("%s: its director has %s.", name, "failed" if failure else "finished")

    def _is_called_off(self, order: Order) -> bool:
        if self.post.stop.is_set() or self._dismissed.is_set():
            return True
        return self.post.home.store.hosted.order(order.tournament) != order

    def _direct(self, order: Order) -> None:
        home, name = self.post.home, order.tournament
        tournament = home.tournament(name)

        def margin() -> float:
            from arena.api.results import widest_margin  # Loads pandas.

            return widest_margin(home, tournament)

        is_challenge = order.challenger is not None
        oversight = Oversight(
            functools.partial(self._is_called_off, order),
            lambda: self._turns.priority if is_challenge else TOURNAMENT,
            self.post.needs_sandbox,
        )
        may_stop = tournament.may_stop_early
        if tournament.stopped_at is None:
            direct(
                home.store,
                tournament,
                redis=self.post.redis,
                workers=0,
                cache=home.cache,
                say=lambda text: _log.info("%s: %s", name, text),
                progress=lambda played, total: None,
                course=course_so_far(home.store, tournament, margin) if may_stop else None,
                oversight=oversight,
            )


def _remote_in(match: Tournament | None) -> frozenset[str]:
    return frozenset(bot.label for bot in (match.entrants if match else ()) if bot.remote)
