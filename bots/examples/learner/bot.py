"""Looks one move ahead, and judges what it sees by the weights in weights.json."""

import json
from pathlib import Path

from arena.sdk import Color, Position, Turn, run

WEIGHTS = json.loads(Path(__file__).with_name("weights.json").read_text())


def features(position: Position) -> dict[str, int]:
    """What may foretell the final lead of the player to move."""
    width, sizes = position.width, position.sizes
    files = "abcdefgh"
    pits = {files.index(m[0]) + width * (int(m[1]) - 1) for m in position.legal_moves[:-1]}
    mine, theirs = [], []  # The trees that a move could hand to the other side.
    for cell in pits:
        is_dark = sum(divmod(cell, width)) % 2 == 0
        (mine if is_dark == (position.turn is Color.BLACK) else theirs).append(sizes[cell])
    return {
        "lead": position.lead,
        "loose_lead": sum(mine) - sum(theirs),
        "largest_to_take": max(theirs, default=0),
        "largest_to_lose": max(mine, default=0),
        "to_move": 1,
    }


def value(position: Position) -> float:
    if position.is_over or (position.last_was_pass and position.lead > 0):
        return 1000 * position.lead  # The game is decided, or a pass decides it.
    return sum(WEIGHTS.get(name, 0) * amount for name, amount in features(position).items())


def choose(position: Position, turn: Turn) -> tuple[str, str]:
    values = {move: -value(position.play(move)) for move in position.legal_moves}
    best = max(values.values())
    return turn.random.choice([move for move in values if values[move] == best]), f"{best:.1f}"


if __name__ == "__main__":
    run(choose)
