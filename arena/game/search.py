"""Exact answers: how many ways a game can go, and how it ends under perfect play."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from arena.game.board import Color, board_of
from arena.game.notation import PASS
from arena.game.position import Position

MAX_NODES = 1_000_000  # Under a minute on 8x8.
_PERFT_CACHE_SIZE = 500_000
_BEYOND = 1000  # More than any player can gain.


class TooHardError(Exception):
    """The solver used up its budget. The message is one sentence without its full stop."""


class Solution(NamedTuple):
    margin: int  # Black's final score minus White's.
    best_move: str | None  # None when the game is over.
    nodes: int


def perft(position: Position, depth: int) -> int:
    """The number of sequences of exactly `depth` moves. A pass is a move."""
    if depth < 0:
        raise ValueError("the depth cannot be negative")
    if depth > 2 * len(position.sizes):  # Longer than any game.
        return 0
    board = board_of(position.width, position.height)
    neighbours = board.neighbours

    def cherries_at(sizes: list[int], cell: int) -> int:
        size = sizes[cell]
        return sum([2 if sizes[near] == size else 1 for near in neighbours[cell] if sizes[near]])

    # Both players have the same moves, so the count does not depend on whose turn it is.
    @lru_cache(_PERFT_CACHE_SIZE)
    def count(key: bytes, passes: int, depth: int) -> int:
        if depth == 0 or passes == 2:
            return int(depth == 0)
        sizes = list(key)
        joins = [board.ends[move] for move in board.legal_cherries(key)]
        if depth == 1:
            return len(joins) + 1
        total = count(key, passes + 1, depth - 1)
        for pit, root in joins:
            moved, kept = sizes[pit], sizes[root]
            if depth == 2:  # Only the cherries at these two cells change.
                total += len(joins) + 1 - cherries_at(sizes, pit)
                sizes[pit] = 0
                total -= cherries_at(sizes, root)
                sizes[root] += moved
                total += cherries_at(sizes, root)
            else:
                sizes[pit], sizes[root] = 0, moved + kept
                total += count(board.key(sizes), 0, depth - 1)
            sizes[pit], sizes[root] = moved, kept
        return total

    return count(bytes(position.sizes), position.passes, depth)


def solve(position: Position, max_nodes: int = MAX_NODES) -> Solution:
    """Raises `TooHardError` rather than search more than `max_nodes` positions."""
    if position.is_over:
        return Solution(position.margin, None, 0)
    return Solver(position.width, position.height, max_nodes).solve(position)


class Solver:
    """MTD(f) (Plaat and others, 1996) on what the mover can still add to their lead.

    That gain does not depend on trees that can no longer be joined, so they are left out, and
    positions that differ only in them share an entry in the table. The table, and the budget, last
    from one position to the next.
    """

    def __init__(self, width: int, height: int, max_nodes: int) -> None:
        self.board = board_of(width, height)
        self.max_nodes = max_nodes
        self.nodes = 0
        self.bounds: dict[bytes, tuple[int, int]] = {}

    def _live_sizes(self, position: Position) -> list[int]:
        return self.live(list(position.sizes), range(len(position.sizes)))

    def solve(self, position: Position) -> Solution:
        """The game must not be over."""
        sizes, side = self._live_sizes(position), 1 if position.turn is Color.BLACK else -1
        # Yes-or-no questions prune best, and the table carries each one's work over to the next.
        low, high = -_BEYOND, _BEYOND
        gain = 0
        while low < high:
            target = max(gain, low + 1)
            gain, move = self.search(sizes, side, position.passes, target)
            if gain >= target:
                low, best_move = gain, move
            else:
                high = gain
        return Solution(position.margin + side * low, best_move, self.nodes)

    def can_beat(self, position: Position, margin: int) -> bool:
        """Whether the player to move can end better off than with this margin for Black."""
        side = 1 if position.turn is Color.BLACK else -1
        target = side * (margin - position.margin) + 1
        return self.gain(self._live_sizes(position), side, position.passes, target) >= target

    def live(self, sizes: list[int], cells: Iterable[int]) -> list[int]:
        """Clears those of the cells that have no root next to them."""
        neighbours, size_of = self.board.neighbours, sizes.__getitem__
        for cell in cells:
            if sizes[cell] and not any(map(size_of, neighbours[cell])):
                sizes[cell] = 0
        return sizes

    def gain(self, sizes: list[int], side: int, passes: int, target: int) -> int:
        """A lower bound if it reaches `target`, and otherwise an upper bound."""
        if passes == 2 or not any(sizes):
            return 0
        key = self.board.key(sizes) + bytes((side + 1, passes))
        low, high = self.bounds.get(key, (-_BEYOND, _BEYOND))
        if low >= target:
            return low
        if high < target:
            return high
        gain, _ = self.search(sizes, side, passes, target)
        self.bounds[key] = (gain, high) if gain >= target else (low, gain)
        return gain

    def search(self, sizes: list[int], side: int, passes: int, target: int) -> tuple[int, str]:
        """Like `gain`, with the move that reaches the target."""
        self.nodes += 1
        if self.nodes > self.max_nodes:
            raise TooHardError(
                f"the position is still unsolved after {self.max_nodes:,} nodes: "
                "try a smaller board or a later position"
            )
        if passes and target <= 0:
            return 0, PASS
        board = self.board
        options = [(0, PASS, 0, 0)]
        for move in board.legal_cherries(sizes):
            pit, root = board.ends[move]
            options.append((2 * sizes[pit] * side * board.signs[root], move, pit, root))
        options.sort(reverse=True)
        best = -_BEYOND
        for won, move, pit, root in options:
            if move == PASS:
                gain = -self.gain(sizes, -side, passes + 1, 1 - target)
            else:
                after = sizes.copy()
                after[pit], after[root] = 0, sizes[pit] + sizes[root]
                self.live(after, board.neighbours[pit])
                gain = won - self.gain(after, -side, 0, won + 1 - target)
            if gain >= target:
                return gain, move
            best = max(best, gain)
        return best, PASS
