"""A ladder never ends, so it wants no set number of games: its server picks each batch."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from arena.model import Pairing, Tournament
from arena.tournament.formats.evidence import Evidence

PLACEMENT_GAMES = 12  # A new version plays so many ahead of other work.
PROVISIONAL_GAMES = 40  # A rating from fewer is provisional.
ENOUGH_GAMES = 400  # With so many, a version plays only when another needs it as an opponent.
OLD_VERSIONS_RATED = 300  # A fit's time grows with the cube of its bots.


def pairs_wanted(tournament: Tournament, evidence: Evidence | None) -> dict[Pairing, int]:
    return {}


def standing_slots(tournament: Tournament, disqualified: Iterable[str] = ()) -> list[int]:
    """The versions whose games count, old ones included. `disqualified` are names."""
    withdrawn, barred = tournament.withdrawn, set(disqualified)
    entrants = enumerate(tournament.entrants)
    return [slot for slot, bot in entrants if slot not in withdrawn and bot.name not in barred]


def current_slots(tournament: Tournament, disqualified: Iterable[str] = ()) -> list[int]:
    """Each name's latest version that has not been withdrawn."""
    bots = tournament.entrants
    by_age = sorted(standing_slots(tournament, disqualified), key=lambda slot: bots[slot].version)
    return sorted({bots[slot].name: slot for slot in by_age}.values())


def rated_slots(
    standing: Iterable[int], current: Collection[int], games: Mapping[Pairing, int], most: int
) -> set[int]:
    """At most `most`: the current versions, then those that played them most, then the newest."""
    playing, relevance = set(current), Counter[int]()
    for (first, second), count in games.items():
        relevance[first] += count * (second in playing)
        relevance[second] += count * (first in playing)
    ranked = sorted(standing, key=lambda s: (s in playing, relevance[s], s), reverse=True)
    return set(ranked[:most])
