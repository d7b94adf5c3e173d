"""Every bot meets every other."""

import itertools

from arena.model import Pairing, Tournament
from arena.tournament.formats.evidence import Evidence


def pairs_wanted(tournament: Tournament, evidence: Evidence | None) -> dict[Pairing, int]:
    pairings = itertools.combinations(range(len(tournament.entrants)), 2)
    return dict.fromkeys(pairings, tournament.games_per_pairing // 2)
