"""The results so far, as a format sees them: pairs of games, counted in planned order."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from arena.model import Pairing

_PATIENCE = 20  # Pairs.


@dataclass(slots=True)
class PairCounts:
    """`scored` counts those in which the pairing's first bot got 0, 1/2, 1, 3/2 and 2 points."""

    scored: list[int] = field(default_factory=lambda: [0] * 5)
    ignored: int = 0  # With a void game, or the same as an earlier pair, move for move.

    @property
    def settled(self) -> int:
        return sum(self.scored) + self.ignored

    @property
    def is_barren(self) -> bool:
        """So few of its pairs count that more are not worth playing."""
        return self.ignored >= sum(self.scored) + _PATIENCE


@dataclass(frozen=True, slots=True)
class Evidence:
    widest_margin: Callable[[], float] = lambda: math.inf  # In the leaderboard. Reads every game.
    pairings: defaultdict[Pairing, PairCounts] = field(
        default_factory=lambda: defaultdict(PairCounts)
    )
