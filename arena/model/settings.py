"""The conditions under which every game of a tournament is played."""

import re
from dataclasses import dataclass
from typing import Any, Self

from arena.model.defaults import DEFAULT_MEMORY_MB, DEFAULT_OPENING_PLIES, DEFAULT_STARTUP_SECONDS
from arena.model.errors import InputError
from arena.model.text import quoted

MAX_CLOCK_MS = 24 * 3600 * 1000
_SECONDS = r"([0-9]{1,9}(?:[.,][0-9]{0,9})?|[.,][0-9]{1,9})s?"
_TIME_CONTROL = re.compile(rf"{_SECONDS}(?:\s*\+\s*{_SECONDS}|\s*(/)\s*move)?")


@dataclass(frozen=True, slots=True)
class TimeControl:
    base_ms: int
    increment_ms: int = 0
    per_move: bool = False

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _TIME_CONTROL.fullmatch(text.strip().lower())
        if not match:
            raise InputError(
                f"{quoted(text)} is not a time control: write seconds per game plus an increment, "
                "as in 10+0.1, or seconds per move, as in 0.1/move."
            )
        base, increment = (
            round(float((seconds or "0").replace(",", ".")) * 1000) for seconds in match.group(1, 2)
        )
        if not 1 <= base <= MAX_CLOCK_MS or increment > MAX_CLOCK_MS // 24:
            raise InputError(
                f"The time control {quoted(text)} is out of range: the time must be between "
                "0.001 and 86400 seconds, and the increment at most 3600."
            )
        return cls(base, increment, per_move=bool(match[3]))

    def __str__(self) -> str:
        base, increment = f"{self.base_ms / 1000:.10g}", f"{self.increment_ms / 1000:.10g}"
        return f"{base}/move" if self.per_move else f"{base}+{increment}"

    def seconds_for(self, moves: float) -> float:
        """The most that one player can spend on so many moves."""
        if self.per_move:
            return self.base_ms * moves / 1000
        return (self.base_ms + self.increment_ms * moves) / 1000


@dataclass(frozen=True, slots=True)
class Settings:
    time: TimeControl
    width: int = 8
    height: int = 8
    seed: int = 0
    opening_plies: int = DEFAULT_OPENING_PLIES
    memory_mb: int = DEFAULT_MEMORY_MB
    startup_seconds: float = DEFAULT_STARTUP_SECONDS
    restart: bool = False  # Fresh processes for every game.

    def to_json(self) -> dict[str, Any]:
        return {
            "time": str(self.time),
            "size": f"{self.width}x{self.height}",
            "seed": self.seed,
            "opening_plies": self.opening_plies,
            "memory": self.memory_mb,
            "startup": self.startup_seconds,
            "restart": self.restart,
        }
