"""Bots and pairings that sit out after failing, for longer each time."""

from collections import Counter, defaultdict
from collections.abc import Callable

from arena.model import GameRecord, Pairing, PlannedGame, Reason, Result

FIRST_SECONDS, LONGEST_SECONDS = 60, 3600
_Sitter = int | Pairing


class Bench:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._until: dict[_Sitter, float] = {}
        self._times = Counter[_Sitter]()
        self._failed_with: defaultdict[int, set[int]] = defaultdict(set)

    def __contains__(self, sitter: _Sitter) -> bool:
        return sitter in self._until

    @property
    def is_due(self) -> bool:
        """Whether anyone's time is up. They still sit until `release`."""
        return any(until <= self._clock() for until in self._until.values())

    def release(self) -> None:
        self._until = {who: until for who, until in self._until.items() if until > self._clock()}

    def played(self, plan: PlannedGame, record: GameRecord) -> None:
        """Workers give up on a bot that does not start, which would then lose game upon game."""
        self._times.pop(plan.pairing, None)
        for slot, win in ((plan.black, Result.BLACK), (plan.white, Result.WHITE)):
            self._failed_with.pop(slot, None)
            if record.reason is Reason.NO_SHOW and record.result is not win:
                self._seat(slot)
            elif slot not in self:
                self._times.pop(slot, None)

    def set_aside(self, pairing: Pairing) -> None:
        """Either may be the cause, so a bot is blamed only when it fails with two opponents."""
        self._seat(pairing)
        for slot, other in (pairing, pairing[::-1]):
            self._failed_with[slot].add(other)
            if len(self._failed_with[slot]) > 1:
                self._seat(slot)

    def _seat(self, sitter: _Sitter) -> None:
        if sitter not in self:
            seconds = min(FIRST_SECONDS * 2 ** self._times[sitter], LONGEST_SECONDS)
            self._until[sitter] = self._clock() + seconds
            self._times[sitter] += 1
