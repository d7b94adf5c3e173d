"""The pairs that are still to be planned, and whose turn it is. No step looks at every pairing."""

import heapq

from arena.model import Pairing
from arena.tournament.pace import Pace


class Backlog:
    """Pairings share time, not games, so that a slow bot holds up no one else's."""

    def __init__(self, pairs: dict[Pairing, int], entrants: int, pace: Pace) -> None:
        self.pairs, self._pace = pairs, pace
        self.total = sum(pairs.values())
        self._by_slot = [0] * entrants
        for (first, second), count in pairs.items():
            self._by_slot[first] += count
            self._by_slot[second] += count
        # The time that each has been given; among equals, the quickest goes first.
        self._turns = [(0.0, pace.pair_seconds(pairing), pairing) for pairing in pairs]
        heapq.heapify(self._turns)

    @property
    def seconds(self) -> float:
        """On one worker."""
        return self._pace.work_seconds(self._by_slot)

    def whose_turn(self) -> Pairing:
        while True:
            given, expected, pairing = self._turns[0]
            if (seconds := self._pace.pair_seconds(pairing)) <= 2 * expected:
                return pairing
            heapq.heapreplace(self._turns, (given, seconds, pairing))  # It has proved slower.

    def take(self, pairs: int) -> None:
        """From the pairing that `whose_turn` has just named."""
        given, _, pairing = heapq.heappop(self._turns)
        self.total -= pairs
        self.pairs[pairing] -= pairs
        for slot in pairing:
            self._by_slot[slot] -= pairs
        if self.pairs[pairing]:
            seconds = self._pace.pair_seconds(pairing)
            heapq.heappush(self._turns, (given + pairs * seconds, seconds, pairing))
