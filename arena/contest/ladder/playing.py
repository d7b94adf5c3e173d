"""The duty that keeps the ladder's games going."""

import contextlib
import functools
import time

from redis import RedisError

from arena.contest.duty import BACKGROUND, NEWCOMER, TOURNAMENT, Post
from arena.contest.ladder.schedule import LadderSchedule
from arena.pool import presence
from arena.pool.assembly import open_pool
from arena.pool.connection import connect
from arena.pool.dispatcher import Principal
from arena.pool.flights import Games
from arena.tournament.soundness import objection_to

_REST_SECONDS = 0.5
_PATIENCE_SECONDS = 30  # With no result for so long, it takes turns with tournaments.


def keep_playing(post: Post) -> None:
    store = post.home.store
    name = store.contest.rules().ladder
    # Not the tournament's own lock, which arena withdraw needs. This one keeps out the conductor
    # of a server that was killed a moment ago.
    with store.tournaments.directing(f"{name}.ladder"):
        schedule = LadderSchedule(post.home, name)
        _await_own_workers(post)
        while not post.stop.is_set():
            schedule.look()
            schedule.bench.release()
            if not store.hosted.is_paused(name) and (batch := schedule.next_batch()):
                _play_a_spell(post, schedule, batch)
                schedule.recall()
            else:
                post.stop.wait(_REST_SECONDS)


def _await_own_workers(post: Post) -> None:
    """Or the log of every start would advise starting some."""
    with contextlib.closing(connect(post.redis)) as redis, contextlib.suppress(RedisError):
        while post.workers and not presence.workers(redis) and not post.stop.wait(0.1):
            pass


def _play_a_spell(post: Post, schedule: LadderSchedule, first: Games) -> None:
    """Until a rest or a pause, or until a bot that failed is due another try.

    Workers remember failures for as long as a pool is open, so that try needs a new one.
    """
    home, ladder = post.home, schedule.tournament
    objection = functools.partial(objection_to, ladder.settings)
    priority = NEWCOMER if schedule.is_placing else BACKGROUND
    principal = Principal(
        ladder, home.store.bots.bundle, objection, home.say, priority, post.needs_sandbox
    )
    with open_pool(principal, post.redis, 0, home.cache) as pool:
        pool.send(first)
        heard = time.monotonic()
        while not post.stop.is_set() and not home.store.hosted.is_paused(ladder.name):
            schedule.look()
            if schedule.tournament is not ladder:
                pool.follow(ladder := schedule.tournament)
            while pool.has_room and not schedule.bench.is_due and (batch := schedule.next_batch()):
                pool.send(batch)
            patience = _PATIENCE_SECONDS + 2 * schedule.longest_game_seconds
            is_starved = time.monotonic() - heard > patience
            if not schedule.is_waiting or (is_starved and schedule.bench.is_due):
                return
            usual = TOURNAMENT if is_starved else BACKGROUND
            pool.set_priority(NEWCOMER if schedule.is_placing else usual)
            pool.show_progress(schedule.played, schedule.played)
            schedule.take(news := pool.news())
            if news.played:
                heard = time.monotonic()
