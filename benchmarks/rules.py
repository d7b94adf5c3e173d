"""Positions a second of the Python rules, against the pencil-and-paper version in the tests.

Both go through the same random 8x8 games. "Search" lists the legal moves and plays one, as a bot
and the referee do. "Replay" only checks and plays each move, as the director does with a record.
"""

import random
import runpy
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from arena.game import Position

GAMES, PAPER_GAMES, ROUNDS = 2000, 10, 5
PaperGame = runpy.run_path(str(Path(__file__).parents[1] / "tests/game/literal.py"))["PaperGame"]
Moves = Sequence[str]


def random_game(generator: random.Random) -> Moves:
    position, moves = Position.start(), []
    while not position.is_over:
        moves.append(generator.choice(position.legal_moves))
        position = position.play(moves[-1])
    return moves


def search(moves: Moves) -> None:
    position = Position.start()
    for move in moves:
        assert position.legal_moves
        position = position.play(move)


def paper_search(moves: Moves) -> None:
    game = PaperGame(8, 8)
    for move in moves:
        assert game.legal_moves()
        game.play(move)


def paper_replay(moves: Moves) -> None:
    game = PaperGame(8, 8)
    for move in moves:
        game.play(move)


def positions_per_second(walk: Callable[[Moves], object], games: Sequence[Moves]) -> float:
    started = time.process_time()
    for moves in games:
        walk(moves)
    return sum(map(len, games)) / (time.process_time() - started)


def main() -> None:
    generator = random.Random(0)
    games = [random_game(generator) for _ in range(GAMES)]
    for title, ours, paper in (
        ("search", search, paper_search),
        ("replay", Position.from_moves, paper_replay),
    ):
        rates, ratios = [], []
        for _ in range(ROUNDS):
            rates.append(positions_per_second(ours, games))
            ratios.append(rates[-1] / positions_per_second(paper, games[:PAPER_GAMES]))
        print(
            f"{title}: {statistics.median(rates):,.0f} positions/s, "
            f"{statistics.median(ratios):,.0f} times the literal rules "
            f"({min(ratios):,.0f} to {max(ratios):,.0f})"
        )


if __name__ == "__main__":
    main()
