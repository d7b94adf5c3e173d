"""A worker's core, and the two bots that stay started on it while their batches follow on."""

import contextlib
import time

from arena.pool.messages import Batch
from arena.referee.table import Player, clear_table
from arena.sandbox.cores import can_pin, claim_core, is_core_awaited

# By then a start costs little, and a bot that leaks is not punished for the length of a run.
LONGEST_SITTING, MOST_GAMES = 30.0, 1000


class Table:
    def __init__(self, *, waits_for_core: bool) -> None:
        self.core: int | None = None
        self._waits_for_core = waits_for_core
        self._claim: contextlib.ExitStack | None = None
        self._seats: dict[int, Player] = {}
        self._sitting: object = None
        self._since, self._games = 0.0, 0

    def occupy(self) -> None:
        """Keeps the core that it has, unless another arena process is waiting for one."""
        if self._claim and can_pin() and (self.core is None or is_core_awaited()):
            self.vacate()
        if not self._claim:
            claim = contextlib.ExitStack()
            self.core = claim.enter_context(claim_core(wait=self._waits_for_core))
            self._claim = claim

    def seats_for(self, batch: Batch) -> dict[int, Player]:
        """By slot, for the caller to fill. Empty unless the last batch had the same two bots."""
        sitting = batch.run, batch.settings, batch.entrants
        self._games += len(batch.games)
        is_stale = time.monotonic() - self._since > LONGEST_SITTING or self._games > MOST_GAMES
        if is_stale or sitting != self._sitting:
            self.clear()
            self._sitting, self._since, self._games = sitting, time.monotonic(), len(batch.games)
        return self._seats

    @property
    def is_empty(self) -> bool:
        return not self._seats

    def clear(self) -> None:
        seats, self._seats, self._sitting = self._seats, {}, None
        clear_table(*seats.values())

    def vacate(self) -> None:
        """The bots go first: the core is never free while they could still use it."""
        claim, self._claim = self._claim, None
        with claim or contextlib.nullcontext():
            self.clear()
