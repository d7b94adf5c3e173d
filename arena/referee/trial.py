"""A new bot's trial: one short game, which shows that it can play at all."""

import random
import time
from dataclasses import dataclass

from arena.game import PASS
from arena.model import (
    BotError,
    BotVersion,
    GameRecord,
    LogEntry,
    PlannedGame,
    Settings,
    TimeControl,
)
from arena.referee.game import RESIGN, play_game
from arena.referee.managed_seat import ManagedSeat
from arena.referee.seat import Answer, Start, Turn
from arena.submission import Program

_MOVE_MS = 100
_GRACE_SECONDS = 10.0  # A bot may be meant for slower games than this one.
_LONGEST_SECONDS = 2.0
_TRANSPORT_MS = 1.0


class SparringSeat:
    """Plays random cherries from inside the referee, and resigns when time is up."""

    label = "the sparring partner"

    def __init__(self, seconds: float) -> None:
        self._seconds, self._deadline = seconds, 0.0
        self._random = random.Random(0)
        self._answer = Answer()

    def ask(self, question: Start | Turn) -> None:
        if isinstance(question, Start):
            self._deadline, self._answer = 0.0, Answer()
            return
        self._deadline = self._deadline or time.monotonic() + self._seconds
        move = self._random.choice(question.position.legal_moves[:-1] or [PASS])
        self._answer = Answer(move if time.monotonic() < self._deadline else RESIGN)

    def answer(self, seconds: float) -> Answer:
        return self._answer

    def check(self) -> None:
        """It never speaks unasked."""

    def pause(self) -> float:
        return 0.0

    def why_silent(self) -> str:
        return ""

    def finish(self, record: GameRecord) -> None:
        """It keeps nothing from game to game."""

    def take_log(self) -> tuple[LogEntry, ...]:
        return ()


@dataclass(frozen=True, slots=True)
class Trial:
    clock_share: float
    warning: str


def try_out(bot: BotVersion, program: Program, memory_mb: int, startup_seconds: float) -> Trial:
    """Raises a BotError, with the bot's own output, if it forfeits."""
    control = TimeControl(_MOVE_MS, per_move=True)
    settings = Settings(control, memory_mb=memory_mb, startup_seconds=startup_seconds)
    plan = PlannedGame("trial", 0, 1, 0, (), 1, 2)
    seat = ManagedSeat(bot, bot.name, program, settings, None)
    try:
        partner = SparringSeat(_LONGEST_SECONDS)
        record = play_game(partner, seat, plan, settings, grace=_GRACE_SECONDS).record
    finally:
        seat.stop()
    if record.reason.is_forfeit:
        output = "".join(entry.text for entry in record.white_log)
        raise BotError(f"In its trial game, {record.detail}", output)
    times = record.times_ms[1::2] or (0.0,)
    share = (sum(times) / len(times) - _TRANSPORT_MS) / _MOVE_MS
    warning = (
        f"{bot.name} took {max(times) / 1000:.2f} s over a move for which it had "
        f"{_MOVE_MS / 1000} s. In a tournament that loses the game: have it watch its clock."
    )
    return Trial(min(1.0, max(0.0, share)), warning if max(times) > _MOVE_MS else "")
