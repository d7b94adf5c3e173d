from arena.sdk import PASS, Position, Turn, run


def choose(position: Position, turn: Turn) -> tuple[str, str]:
    """Returns a move, or (move, comment). This one takes whatever scores most right now."""
    if position.last_was_pass and position.lead > 0:
        return PASS, "passing wins"
    # To pass while behind is to lose, so this bot plays a cherry while there is one.
    moves = [move for move in position.legal_moves if move != PASS] or [PASS]
    turn.random.shuffle(moves)
    leads = {move: -position.play(move).lead for move in moves}
    best = max(moves, key=leads.__getitem__)
    return best, f"lead {leads[best]}"


if __name__ == "__main__":
    run(choose)
