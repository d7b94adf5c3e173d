"""The first bot meets each of the others."""

from arena.model import Pairing, Tournament
from arena.tournament.formats.evidence import Evidence


def pairs_wanted(tournament: Tournament, evidence: Evidence | None) -> dict[Pairing, int]:
    opponents = range(1, len(tournament.entrants))
    return {(0, opponent): tournament.games_per_pairing // 2 for opponent in opponents}
