"""Games that wait with their director, because a remote bot is away or has a batch already."""

from collections import deque
from collections.abc import Iterable, Iterator

from arena.pool.flights import Games

Needs = tuple[str, ...]  # What a worker has to reach; see `messages.need_of`.


class Parking:
    def __init__(self) -> None:
        self.waiting: dict[Needs, deque[Games]] = {}

    def add(self, needs: Needs, games: Games, *, first: bool = False) -> None:
        line = self.waiting.setdefault(needs, deque())
        line.insert(0 if first else len(line), games)

    def release(self, within_reach: Iterable[str], taken: Iterable[str]) -> Iterator[Games]:
        """At most one batch for each bot. Those that wait for the same bot take turns."""
        free = set(within_reach).difference(taken)
        for needs in list(self.waiting):
            if free.issuperset(needs):
                free.difference_update(needs)
                line = self.waiting.pop(needs)
                games = line.popleft()
                if line:
                    self.waiting[needs] = line
                yield games
