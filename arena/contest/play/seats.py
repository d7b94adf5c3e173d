"""One move by a bot, refereed as a game that opens with the moves so far."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena.game import Color, Position
from arena.model import PlannedGame, Reason, Settings, TimeControl
from arena.referee.game import play_game
from arena.referee.link import Link
from arena.referee.managed_seat import ManagedSeat
from arena.referee.seat import Start, Turn
from arena.referee.trial import SparringSeat
from arena.sandbox import ConfinedProcess
from arena.sandbox.priority import give_way

SETTINGS = Settings(TimeControl(500, per_move=True), startup_seconds=30)
GRACE_SECONDS = 10.0  # On a busy machine the bot is the last to be served.
# On a busy core these get a tenth and a seventieth. A bot can cut its thinking short, but not its
# start, which would take a quarter of a minute at the lower share.
_STARTING_NICENESS, _THINKING_NICENESS = 10, 19


@dataclass(frozen=True, slots=True)
class Reply:
    move: str | None = None
    comment: str = ""
    reason: Reason | None = None  # Why it has lost instead.
    detail: str = ""


class YieldingSeat(ManagedSeat):
    """Claims no core, and lives on what rated games leave."""

    def _start(self) -> tuple[ConfinedProcess, Link]:
        process, link = super()._start()
        give_way(process, _STARTING_NICENESS)
        return process, link

    def ask(self, question: Start | Turn) -> None:
        if self._running and isinstance(question, Turn):
            give_way(self._running[0], _THINKING_NICENESS)
        super().ask(question)


def reply_of(seat: ManagedSeat, color: Color, position: Position, moves: Sequence[str]) -> Reply:
    """If it is not `color`'s turn, the bot only gets ready. One that fails is stopped."""
    settings = replace(SETTINGS, width=position.width, height=position.height)
    seed, was_warm = secrets.randbits(31), seat.is_warm
    plan = PlannedGame("play", 0, 1, 0, tuple(moves), seed, seed)
    visitor = SparringSeat(0)  # It resigns when asked, which ends this game after one move.
    black, white = (seat, visitor) if color is Color.BLACK else (visitor, seat)
    outcome = play_game(black, white, plan, settings, grace=GRACE_SECONDS)
    record, ply = outcome.record, len(moves)
    failed = any(fault.seat is seat for fault in outcome.faults)
    if failed or seat.owes_an_answer:
        seat.stop()
    if failed and was_warm and not outcome.began:  # It broke between games, which is no loss.
        return reply_of(seat, color, position, moves)
    if len(record.moves) > ply:
        return Reply(record.moves[ply], record.comments[ply])
    return Reply(reason=record.reason, detail=record.detail) if failed else Reply()
