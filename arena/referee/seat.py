"""What the referee needs of a player, however the player is reached."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from arena.game import Color, Position
from arena.model import GameRecord, LogEntry, Reason, TimeControl

MAX_MESSAGE_BYTES = 64 * 1024
MAX_COMMENT = 200


class Fault(Exception):
    """A bot forfeits. `deed` follows its name in a public sentence, so it quotes no log."""

    def __init__(self, seat: "Seat", reason: Reason, deed: str) -> None:
        super().__init__(deed)
        self.seat, self.reason, self.deed = seat, reason, deed


@dataclass(frozen=True, slots=True)
class Start:
    game_id: str
    color: Color
    width: int
    height: int
    seed: int
    ready_within_ms: int
    memory_mb: int


class Turn(NamedTuple):
    position: Position
    moves: list[str]
    time_left_ms: int
    opponent_time_left_ms: int
    time: TimeControl


class Answer(NamedTuple):
    move: str = ""  # Empty in the answer to a Start.
    comment: str = ""


class Seat(Protocol):
    """Any method may raise the seat's own Fault, but for `finish` and `take_log`."""

    label: str

    def ask(self, question: Start | Turn) -> None: ...

    def answer(self, seconds: float) -> Answer | None:
        """Waits at most so long for the answer that is owed."""

    def check(self) -> None:
        """Raises if the bot, which owes nothing, has died or spoken."""

    def pause(self) -> float:
        """Holds the bot until it is next asked; returns the CPU seconds it took all the same."""

    def why_silent(self) -> str:
        """What the seat can tell about an answer that never came, as a clause; or nothing."""

    def finish(self, record: GameRecord) -> None: ...

    def take_log(self) -> tuple[LogEntry, ...]: ...
