"""The rules of Alternator, its notation, and exact search. Imports nothing else of the arena."""

from arena.game.board import Color, cell_name, cell_owner, parse_size
from arena.game.course import steps_of
from arena.game.forest import Forest, draw_board
from arena.game.notation import (
    PASS,
    IllegalMoveError,
    InvalidMoveError,
    MoveError,
    normalize_move,
)
from arena.game.position import Position
from arena.game.search import Solution, TooHardError, perft, solve

__all__ = [
    "PASS",
    "Color",
    "Forest",
    "IllegalMoveError",
    "InvalidMoveError",
    "MoveError",
    "Position",
    "Solution",
    "TooHardError",
    "cell_name",
    "cell_owner",
    "draw_board",
    "normalize_move",
    "parse_size",
    "perft",
    "solve",
    "steps_of",
]
