"""Plays any legal move, the pass included, with equal chance."""

from arena.sdk import Position, Turn, run


def choose(position: Position, turn: Turn) -> str:
    return turn.random.choice(position.legal_moves)


if __name__ == "__main__":
    run(choose)
