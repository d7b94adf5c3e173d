"""A dispatcher's care of games with remote bots, which come and go, and play one at a time."""

from collections.abc import Callable, Iterator

from arena.model import Tournament
from arena.pool.flights import Flights, Games
from arena.pool.messages import WorkerPresence, need_of, needs_among
from arena.pool.parking import Needs, Parking
from arena.pool.queues import RunQueues


def needs_of(tournament: Tournament, games: Games) -> Needs:
    bots = (tournament.entrants[slot] for slot in games[0].pairing)
    return tuple(sorted(need_of(bot.bundle) for bot in bots if bot.remote))


def _within_reach(workers: list[WorkerPresence]) -> set[str]:
    return {need for worker in workers for need in worker.reaches}


class RemoteGames:
    def __init__(self, queues: RunQueues, flights: Flights, say: Callable[[str], None]) -> None:
        self._queues, self._flights, self._say = queues, flights, say
        self._parking = Parking()
        self._awaited: set[str] = set()

    def park(self, tournament: Tournament, games: Games, *, first: bool = False) -> None:
        if games:
            self._parking.add(needs_of(tournament, games), games, first=first)

    def release(self, workers: list[WorkerPresence]) -> Iterator[Games]:
        """Those whose bots are within some worker's reach, and in no other batch."""
        if not self._parking.waiting:
            return
        marks, unplayed = self._queues.presence.queues, self._flights.unplayed
        taken = [need for flight in self._flights.by_id.values() for need in marks[flight.queue]]
        for parked in self._parking.release(_within_reach(workers), taken):
            if games := tuple(plan for plan in parked if plan.id in unplayed):
                yield games

    def inspect(
        self, tournament: Tournament, workers: list[WorkerPresence], waiting: set[str]
    ) -> None:
        """Takes back the `waiting` batches of bots that have left, and says whom games wait for."""
        marks, here = self._queues.presence.queues, _within_reach(workers)
        for batch_id, flight in list(self._flights.by_id.items()):
            if batch_id in waiting and not here.issuperset(needs_among(marks[flight.queue])):
                self._queues.withdraw(flight.queue, batch_id)
                self.park(tournament, self._flights.recall(batch_id), first=True)
        used = {flight.queue for flight in self._flights.by_id.values()}
        self._queues.presence.queues = {
            queue: each for queue, each in marks.items() if queue in used or not needs_among(each)
        }
        missing = {need for needs in self._parking.waiting for need in needs} - here
        entrants = tournament.entrants if missing and workers else ()
        awaited = {bot.label for bot in entrants if need_of(bot.bundle) in missing}
        for label in sorted(awaited - self._awaited):
            self._say(f"Waiting for the remote bot {label} to connect. Others play on.")
        self._awaited = awaited
