"""The course of a tournament that depends on its results.

Games finish in any order, and the quick ones first. Here a pair counts only once every earlier
pair of its pairing has, so what a format decides does not depend on speed or on interruptions.
"""

from collections.abc import Callable

from arena.model import Pairing, Result, Tournament
from arena.model.tournaments import SPRT
from arena.store import Store
from arena.tournament.formats import pairs_wanted
from arena.tournament.formats.evidence import Evidence

_BLACK_HALVES: dict[str, int] = {Result.BLACK: 2, Result.DRAW: 1, Result.WHITE: 0}
_PAIRS_REMEMBERED = 100_000  # To know a repeat by: as many as a file has openings.


class Course:
    def __init__(self, tournament: Tournament, evidence: Evidence | None = None) -> None:
        self._tournament, self.evidence = tournament, evidence or Evidence()
        self.is_sequential = tournament.format == SPRT  # Or else it is played in rounds.
        self.is_over = False
        # By pairing and opening, then by Black's slot: the result, and the hash of the moves.
        self._waiting: dict[tuple[Pairing, int], dict[int, tuple[str, int]]] = {}
        self._seen: set[int] = set()

    def add(self, black: int, white: int, opening: int, result: str, line: int) -> None:
        pairing = min(black, white), max(black, white)
        self._waiting.setdefault((pairing, opening), {})[black] = result, line
        counts = self.evidence.pairings[pairing]
        while not self.is_over and len(self._waiting.get((pairing, counts.settled), ())) == 2:
            games = self._waiting.pop((pairing, counts.settled))
            (as_black, first_line), (as_white, second_line) = (games[slot] for slot in pairing)
            moves = hash((pairing, first_line, second_line))
            if Result.VOID in (as_black, as_white) or moves in self._seen:
                counts.ignored += 1
            else:
                counts.scored[_BLACK_HALVES[as_black] + 2 - _BLACK_HALVES[as_white]] += 1
                if len(self._seen) < _PAIRS_REMEMBERED:
                    self._seen.add(moves)
            if self.is_sequential:
                wanted = pairs_wanted(self._tournament, self.evidence)
                self.is_over = counts.settled >= wanted.get(pairing, 0)

    def next_round(self, planned: dict[Pairing, int]) -> dict[Pairing, int]:
        """The further pairs to play. Call it when no planned game is left to play."""
        wanted = pairs_wanted(self._tournament, self.evidence)
        further = {
            p: more for p, pairs in wanted.items() if (more := pairs - planned.get(p, 0)) > 0
        }
        self.is_over = not further
        return further


def course_so_far(
    store: Store, tournament: Tournament, widest_margin: Callable[[], float] | None = None
) -> Course:
    course = Course(tournament, Evidence(widest_margin) if widest_margin else None)
    for black, white, opening, result, _, line, *_ in store.games.results(tournament.name):
        course.add(black, white, opening, result, line)
    return course
