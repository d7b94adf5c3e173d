"""Takes whatever scores most right now."""

from arena.sdk import PASS, Position, Turn, run


def choose(position: Position, turn: Turn) -> str:
    if position.last_was_pass and position.lead > 0:
        return PASS
    moves = position.legal_moves
    if position.lead < 0:  # To pass now is to lose: the opponent has only to pass too.
        moves = moves[:-1] or moves
    leads = {move: -position.play(move).lead for move in moves}
    best = max(leads.values())
    return turn.random.choice([move for move in moves if leads[move] == best])


if __name__ == "__main__":
    run(choose)
