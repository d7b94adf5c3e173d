"""Who plays next on the ladder, and against whom."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from arena.contest.ladder.standings import Standings, expected_score
from arena.model import Pairing
from arena.tournament.formats.ladder import ENOUGH_GAMES, PLACEMENT_GAMES, PROVISIONAL_GAMES

_HALF_LIFE_SECONDS = 600
_RUSH_ALLOWED = 5 * PLACEMENT_GAMES  # Recent games ahead of other work, for each author.
_MOST_PAIRS = 5
_MOST_DOUBT = 0.5  # Log-odds. Or an author whose version is always new would get every turn.
_VARIETY = 8  # After so many games together, an opponent is half as welcome.
_MOST_VOID = 20  # Games, after which a pairing is given up.


@dataclass(frozen=True, slots=True)
class Choice:
    slot: int  # For whose sake it is played.
    opponent: int
    most_pairs: int
    is_placement: bool

    @property
    def pairing(self) -> Pairing:
        return min(self.slot, self.opponent), max(self.slot, self.opponent)


class _Recent:
    """Counts by author, which fade."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._counts = clock, dict[str, tuple[float, float]]()

    def of(self, author: str) -> float:
        count, when = self._counts.get(author, (0.0, self._clock()))
        return float(count * 0.5 ** ((self._clock() - when) / _HALF_LIFE_SECONDS))

    def add(self, author: str, count: int) -> None:
        self._counts[author] = self.of(author) + count, self._clock()


class Matchmaker:
    """`authors` has an author for each slot that is not a house bot's; its owner keeps it so."""

    def __init__(self, standings: Standings, clock: Callable[[], float]) -> None:
        self._standings = standings
        self._served, self._rushed = _Recent(clock), _Recent(clock)
        self.authors: Mapping[int, str] = {}

    def is_newcomer(self, slot: int) -> bool:
        """Whether its games go ahead of other work."""
        return (
            slot in self.authors
            and self._standings.games(slot) < PLACEMENT_GAMES
            and self._rushed.of(self.authors[slot]) < _RUSH_ALLOWED
        )

    def choose(
        self,
        free: Sequence[int],
        under_way: Iterable[Pairing] = (),
        may_meet: Callable[[int, int], bool] = lambda slot, other: True,
    ) -> Choice | None:
        """Among the current versions that are `free`. `under_way` has an entry for each game.

        None means rest: every one has enough games, or nobody to play.
        """
        standings, together = self._standings, Counter(under_way)
        games = Counter({slot: standings.games(slot) for slot in free})
        for pairing in together.elements():
            games.update(pairing)
        main = self._main_group(free)
        newcomers = {s for s in free if games[s] < PLACEMENT_GAMES and self.is_newcomer(s)}

        def urgency(slot: int) -> tuple[bool, float]:
            author = self.authors.get(slot, "")
            if slot in newcomers:
                return True, -self._rushed.of(author)
            still_to_hear = (1 + standings.games(slot)) / (1 + games[slot])
            doubt = min(standings.doubt(slot) * still_to_hear**0.5, _MOST_DOUBT)
            return False, doubt / (2 * _MOST_PAIRS + self._served.of(author or f"@{slot}"))

        def worth(slot: int, other: int) -> float:
            chance = expected_score(standings.strength(slot) - standings.strength(other))
            met = (
                standings.meetings(slot, other).games + together[min(slot, other), max(slot, other)]
            )
            if slot in newcomers:  # It learns most from a rating that is known.
                use = 1 + 3 * min(1.0, standings.games(other) / PROVISIONAL_GAMES)
            else:
                use = 2 if games[other] < ENOUGH_GAMES else 1
            return use * chance * (1 - chance) / (_VARIETY + met)

        wanting = [slot for slot in free if games[slot] < ENOUGH_GAMES or slot not in main]
        for slot in sorted(wanting, key=urgency, reverse=True):
            others = [
                other
                for other in free
                if other != slot
                and may_meet(slot, other)
                and standings.meetings(slot, other).void < _MOST_VOID
            ]
            links = [other for other in others if other in main and slot not in main]
            if candidates := links or (others if games[slot] < ENOUGH_GAMES else []):
                _, opponent = max((worth(slot, other), other) for other in candidates)
                # A young rating moves quickly, and its next opponent should follow it.
                pairs = min(_MOST_PAIRS, games[slot] // _VARIETY)
                pairs = min(pairs, (ENOUGH_GAMES - games[slot]) // 2)
                return Choice(slot, opponent, max(1, pairs), slot in newcomers)
        return None

    def charge(self, choice: Choice, games: int) -> None:
        """The author's turn has been taken."""
        author = self.authors.get(choice.slot, f"@{choice.slot}")
        self._served.add(author, games)
        if choice.is_placement:
            self._rushed.add(author, games)

    def _main_group(self, free: Sequence[int]) -> set[int]:
        """The one with most of those who can play."""
        groups = [self._standings.group(slot) for slot in free]
        sizes = Counter(map(id, groups))
        return max(groups, key=lambda group: (sizes[id(group)], len(group)), default=set())
