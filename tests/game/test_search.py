import math
import random
from functools import cache

import pytest

from arena.game import Color, Position, TooHardError, parse_size, perft, solve
from tests.game.vectors import COUNTS, GAMES


@cache
def minimax(position):
    if position.is_over:
        return position.margin
    best = max if position.turn is Color.BLACK else min
    return best(minimax(position.play(move)) for move in position.legal_moves)


def sequences(position, depth):
    if depth == 0:
        return 1
    return sum(sequences(position.play(move), depth - 1) for move in position.legal_moves)


def late_positions():
    """The end of every recorded game, and of random games on the small boards."""
    games = [(game["moves"], game["width"], game["height"]) for game in GAMES]
    chance = random.Random(1)
    for width, height in [(2, 3), (3, 3), (4, 3), (2, 5), (5, 4)] * 4:
        moves, position = [], Position.start(width, height)
        while not position.is_over:
            moves.append(chance.choice(position.legal_moves))
            position = position.play(moves[-1])
        games.append((moves, width, height))
    for moves, width, height in games:
        for ply in range(len(moves) + 1):
            position = Position.from_moves(moves[:ply], width, height)
            if len(position.legal_moves) <= 9:
                yield position


@pytest.mark.parametrize("limit", [35_000_000, pytest.param(math.inf, marks=pytest.mark.slow)])
@pytest.mark.parametrize("size", COUNTS["perft"])
def test_perft_gives_the_known_counts(size, limit):
    start = Position.start(*parse_size(size))
    known = [count for count in COUNTS["perft"][size] if count < limit]
    assert [perft(start, depth + 1) for depth in range(len(known))] == known


def test_perft_counts_what_playing_every_move_counts():
    for position in late_positions():
        for depth in range(4):
            assert perft(position, depth) == sequences(position, depth)


def test_perft_beyond_the_longest_game_is_zero_at_once():
    assert perft(Position.start(), 10**9) == 0


@pytest.mark.parametrize("size", COUNTS["margin"])
def test_the_small_boards_have_their_known_margins(size):
    assert solve(Position.start(*parse_size(size))).margin == COUNTS["margin"][size]


def test_the_solver_agrees_with_brute_force():
    positions = list(late_positions())
    assert sum(position.width == 8 for position in positions) > 50
    for position in positions:
        solution = solve(position)
        assert solution.margin == minimax(position)
        if position.is_over:
            assert solution.best_move is None
        else:
            assert minimax(position.play(solution.best_move)) == solution.margin


def test_the_solver_gives_up_at_its_budget():
    with pytest.raises(TooHardError, match="after 1,000 nodes"):
        solve(Position.start(), max_nodes=1000)
