"""What a Python bot imports: `run`, which plays a function's moves, and the rules to search."""

from arena.game import PASS, Color, Position
from arena.sdk.player import run
from arena.sdk.turn import Turn

__all__ = ["PASS", "Color", "Position", "Turn", "run"]
