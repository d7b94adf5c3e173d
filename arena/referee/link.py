"""The wire between the referee and one bot's process: gRPC or text lines."""

from collections.abc import Mapping
from pathlib import Path
from typing import IO, Protocol

from arena.model import GameRecord
from arena.referee.seat import Answer, Start, Turn

OUT_OF_TURN = "sent a message out of turn: one answer to each question"


class Violation(Exception):
    """The bot broke the protocol. The message follows its name in a sentence."""


class HungUp(Violation):
    """The bot's end closed, which is a crash if its process turns out to have ended."""


class Pipes(Protocol):
    """The bot's end of the text protocol: a confined process, or one started by hand."""

    stdin: IO[bytes] | None
    stdout: IO[bytes] | None

    def note(self, data: bytes) -> None: ...

    def is_reading(self) -> bool: ...


class Link(Protocol):
    env: Mapping[str, str]  # What the bot needs to find it.
    sockets: tuple[Path, ...]

    def attach(self, process: Pipes) -> None: ...

    def ask(self, question: Start | Turn) -> None: ...

    def receive(self, seconds: float) -> Answer | None:
        """The answer that is owed. Raises a Violation for anything else that arrives."""

    def is_quiet(self) -> bool:
        """Whether `receive` would find nothing now. It is asked twice a move, so is cheap."""

    def why_silent(self) -> str: ...

    def announce(self, record: GameRecord) -> None: ...

    def hang_up(self) -> None:
        """Tells the bot to exit."""

    def close(self) -> None: ...
