"""The few bot processes that answer visitors: shared by all of them, and kept warm for a while."""

import contextlib
import logging
import threading
import time
from collections.abc import Sequence

from arena.api.home import Home
from arena.contest.play.seats import SETTINGS, Reply, YieldingSeat, reply_of
from arena.game import Color, Position
from arena.model import ArenaError, BotVersion, LimitError
from arena.model.text import one_line
from arena.submission import Builder

MAX_BOTS = 4
MAX_WAITING = 8  # Each holds one of the site's threads.
WARM_SECONDS = 120.0
_WAIT_SECONDS = 3.0
_LOOK_SECONDS = 0.5
_RESTLESS_CPU = 0.1  # A paused bot that has taken this much has undone its pause.
_log = logging.getLogger("arena.play")


class Bench:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._idle: dict[YieldingSeat, float] = {}  # Since when, oldest first.
        self._busy = self._waiting = 0
        self._changed = threading.Condition()
        self._is_watched = False

    def reply(
        self, bot: BotVersion, color: Color, position: Position, moves: Sequence[str]
    ) -> Reply:
        seat, kept = self._take(bot), None
        try:
            seat = seat or self._new_seat(bot)
            reply = reply_of(seat, color, position, moves)
            seat.pause()
            kept = seat if seat.is_warm else None
            return reply
        except ArenaError as error:  # Its sentence may quote the bot's output or its build.
            _log.warning("%s could not play a visitor: %s", bot.label, one_line(str(error), 500))
            raise ArenaError(
                f"{bot.label} could not be run here: try again, or choose another bot. The "
                "server's log says why."
            ) from None
        finally:
            try:
                if seat and not kept:
                    seat.stop()
            finally:
                self._give_back(kept)

    def _new_seat(self, bot: BotVersion) -> YieldingSeat:
        bots, builder = self._home.store.bots, Builder(self._home.cache)
        program = builder.build(bot.bundle, bot.recipe, lambda: bots.bundle(bot.bundle))
        return YieldingSeat(bot, bot.label, program, SETTINGS, None)

    def _take(self, bot: BotVersion) -> YieldingSeat | None:
        """Claims a place, and gives the bot's warm seat if it has one."""
        with self._changed:
            patience = _WAIT_SECONDS if self._waiting < MAX_WAITING else 0
            self._waiting += 1
            has_room = self._changed.wait_for(lambda: self._busy < MAX_BOTS, patience)
            self._waiting -= 1
            if not has_room:
                raise LimitError(
                    f"Only {MAX_BOTS} bots play visitors at once, and all are thinking: try again "
                    "in a moment.",
                    2,
                )
            warm = next((seat for seat in self._idle if seat.bot == bot), None)
            if warm:
                del self._idle[warm]
            elif self._busy + len(self._idle) >= MAX_BOTS:
                self._dismiss(next(iter(self._idle)))
            self._busy += 1
            return warm

    def _give_back(self, seat: YieldingSeat | None) -> None:
        with self._changed:
            self._busy -= 1
            if seat:
                self._idle[seat] = time.monotonic()
                if not self._is_watched:
                    self._is_watched = True
                    threading.Thread(target=self._watch, daemon=True).start()
            self._changed.notify()

    def _dismiss(self, seat: YieldingSeat) -> None:
        del self._idle[seat]
        with contextlib.suppress(OSError):
            seat.stop()

    def _watch(self) -> None:
        while True:
            time.sleep(_LOOK_SECONDS)
            with self._changed:
                for seat, since in list(self._idle.items()):
                    if time.monotonic() - since > WARM_SECONDS or seat.pause() > _RESTLESS_CPU:
                        self._dismiss(seat)
                if not self._idle:
                    self._is_watched = False
                    return

    def clear(self) -> None:
        with self._changed:
            for seat in list(self._idle):
                self._dismiss(seat)
