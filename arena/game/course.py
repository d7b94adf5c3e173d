"""How the score moves through a game that is known to be legal."""

from collections.abc import Iterable

from arena.game.board import board_of


def steps_of(moves: Iterable[str], width: int, height: int) -> list[tuple[int, ...]]:
    """Per move: the margin after it; then, for a cherry, its pit, its root and the tree's size.

    It checks no rule, so is several times faster than `Position.play`.
    """
    board = board_of(width, height)
    ends, signs = board.ends.get, board.signs
    sizes, margin = [1] * (width * height), sum(signs)
    steps: list[tuple[int, ...]] = []
    for cherry in map(ends, moves):
        if cherry:
            pit, root = cherry
            margin += 2 * sizes[pit] * signs[root]
            sizes[root] += sizes[pit]
            steps.append((margin, pit, root, sizes[root]))
        else:
            steps.append((margin,))
    return steps
