"""The RQ job: build two bots, play their games, and send each record back as it is made."""

import traceback
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import msgspec
from redis import Redis, RedisError

from arena.model import ArenaError, BotError, BotVersion, MachineError, Reason
from arena.model.text import one_line
from arena.pool import bundles, remotes
from arena.pool.messages import (
    LEFTOVER_SECONDS,
    Batch,
    Ended,
    Entrant,
    Played,
    WorkerPresence,
    run_key,
)
from arena.pool.table import Table
from arena.referee import ManagedSeat, Outcome, play_warm
from arena.referee.relay import AwayError
from arena.referee.remote_seat import RemoteSeat
from arena.referee.table import Player, play_remote
from arena.submission import Builder

_NO_SHOWS_ALLOWED = 2  # One could be bad luck.
_WRITTEN_OFF = "has never got ready in time in this run, so it was not started again"


@dataclass(frozen=True, slots=True)
class Station:
    """What a job needs of the worker that runs it."""

    redis: Redis
    builder: Builder
    presence: WorkerPresence
    say: Callable[[str], None]
    table: Table
    cache: Path


STATION: ContextVar[Station] = ContextVar("station")


class _Declined(Exception):
    def __init__(self, bot: BotVersion, error: ArenaError) -> None:
        super().__init__(f"Cannot run {bot.label}: {error}")
        self.bundle = bot.bundle


def play_batch(payload: object) -> None:
    station, batch = STATION.get(), msgspec.convert(payload, Batch)
    ended = Ended(batch.id)
    try:
        _play(station, batch)
    except _Declined as declined:
        ended = Ended(batch.id, str(declined), declined.bundle)
        station.presence.declined.setdefault(batch.run, {})[declined.bundle] = ended.cause
        station.say(f"Declined. {ended.cause}")
    except AwayError as error:
        ended = Ended(batch.id, str(error), postponed=True)
    except RedisError:
        raise
    except ArenaError as error:
        ended = Ended(batch.id, str(error))
    except Exception as error:
        traceback.print_exc()
        ended = Ended(batch.id, one_line(f"The worker failed: {error!r}", 300))
    send_report(station.redis, batch.run, ended)


def send_report(redis: Redis, run: str, report: msgspec.Struct) -> bool:
    """Returns whether the director is still there."""
    key = run_key(run, "reports")
    with redis.pipeline(transaction=False) as pipeline:
        pipeline.rpush(key, msgspec.json.encode(report))
        pipeline.expire(key, LEFTOVER_SECONDS)
        pipeline.exists(run_key(run))
        return bool(pipeline.execute()[-1])


def _seat(station: Station, batch: Batch, entrant: Entrant) -> Player:
    bot = entrant.bot
    if bot.remote:
        return RemoteSeat(bot, entrant.label, remotes.relay_path(station.cache))
    try:
        program = station.builder.build(
            bot.bundle, bot.recipe, lambda: bundles.download(station.redis, batch.run, bot.bundle)
        )
    except (BotError, MachineError) as error:
        # It was built when it was submitted, so a failure now is this machine's.
        raise _Declined(bot, error) from None
    return ManagedSeat(bot, entrant.label, program, batch.settings, station.table.core)


def _play(station: Station, batch: Batch) -> None:
    seats, may_stay = station.table.seats_for(batch), False
    starts = _Starts(station.redis, batch.run)
    try:
        # A remote bot is not held during a build, and two are always taken in the same order.
        for entrant in sorted(batch.entrants, key=lambda each: (each.bot.remote, each.bot.bundle)):
            if entrant.slot not in seats:
                seats[entrant.slot] = _seat(station, batch, entrant)
        for plan in batch.games:
            black, white = seats[plan.black], seats[plan.white]
            managed = [seat for seat in (black, white) if isinstance(seat, ManagedSeat)]
            starts.write_off_hopeless(*managed)
            try:
                if isinstance(black, ManagedSeat) and isinstance(white, ManagedSeat):
                    outcome = play_warm(black, white, plan, batch.settings)
                else:
                    outcome = play_remote(black, white, plan, batch.settings)
            except MachineError as error:
                lacking = max(managed, key=lambda seat: seat.lacks_runtime)
                raise _Declined(lacking.bot, error) from None
            starts.note(outcome, *managed)
            if not send_report(station.redis, batch.run, Played(outcome.record)):
                return
        may_stay = all(isinstance(seat, ManagedSeat) and seat.is_warm for seat in seats.values())
    finally:
        if not may_stay:
            station.table.clear()


class _Starts:
    """Shares between workers which bots never start, so that each does not find out anew."""

    _HAS_STARTED = -(2**31)

    def __init__(self, redis: Redis, run: str) -> None:
        self._redis, self._key = redis, run_key(run, "no-shows")
        self._started: set[str] = set()

    def write_off_hopeless(self, *seats: ManagedSeat) -> None:
        for seat in seats:
            if not seat.has_been_ready and not seat.written_off:
                no_shows = int(cast(bytes, self._redis.hget(self._key, seat.label)) or 0)
                seat.written_off = _WRITTEN_OFF if no_shows >= _NO_SHOWS_ALLOWED else ""

    def note(self, outcome: Outcome, *seats: ManagedSeat) -> None:
        absent = [fault.seat for fault in outcome.faults if fault.reason is Reason.NO_SHOW]
        for seat in seats:
            if seat.has_been_ready and seat.label not in self._started:
                self._started.add(seat.label)
                self._redis.hset(self._key, seat.label, str(self._HAS_STARTED))
            elif seat in absent and not seat.written_off:
                self._redis.hincrby(self._key, seat.label)
            else:
                continue
            self._redis.expire(self._key, LEFTOVER_SECONDS)
