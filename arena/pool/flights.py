"""Which games are out with the workers, and what to do with a batch that comes back unfinished."""

from collections import Counter
from dataclasses import dataclass

from arena.model import PlannedGame
from arena.pool.messages import Batch

# A pair is set aside after three errors, or after its batch has vanished twice as often: a
# worker or Redis that dies is seldom the pair's fault.
ERROR, LOSS, STRIKES_ALLOWED = 2, 1, 6

Games = tuple[PlannedGame, ...]


@dataclass(frozen=True, slots=True)
class Flight:
    batch: Batch
    queue: str


class Flights:
    def __init__(self) -> None:
        self.by_id: dict[str, Flight] = {}
        self.unplayed: dict[str, PlannedGame] = {}
        self.objections: dict[str, str] = {}  # Why a game's last record was turned down.
        self._strikes: Counter[str] = Counter()

    def add(self, batch: Batch, queue: str) -> None:
        self.by_id[batch.id] = Flight(batch, queue)
        self.expect(batch.games)

    def expect(self, games: Games) -> None:
        self.unplayed |= {plan.id: plan for plan in games}

    def settle(self, game_id: str) -> None:
        del self.unplayed[game_id]
        self._strikes.pop(game_id, None)
        self.objections.pop(game_id, None)

    def recall(self, batch_id: str) -> Games:
        """Forgets the batch, and returns those of its games that still have no record."""
        flight = self.by_id.pop(batch_id, None)
        return tuple(p for p in flight.batch.games if p.id in self.unplayed) if flight else ()

    def blame(self, games: Games, strikes: int) -> tuple[Games, Games, bool]:
        """Splits off the pair that was being played, and says whether to give up on it."""
        pair = tuple(plan for plan in games if plan.opening_number == games[0].opening_number)
        self._strikes[pair[0].id] += strikes
        return pair, games[len(pair) :], self._strikes[pair[0].id] >= STRIKES_ALLOWED
