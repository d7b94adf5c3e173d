"""A format says how many colour-swapped pairs each pairing should play."""

from typing import Protocol

from arena.model import Pairing, Tournament
from arena.model.tournaments import ADAPTIVE, GAUNTLET, LADDER, MATCH, ROUND_ROBIN, SPRT
from arena.tournament.formats import adaptive, gauntlet, ladder, round_robin, sequential
from arena.tournament.formats.evidence import Evidence


class Format(Protocol):
    """A module of pure functions."""

    def pairs_wanted(self, tournament: Tournament, evidence: Evidence | None) -> dict[Pairing, int]:
        """In all, with those already played. With no evidence, the most that it may come to."""


_FORMATS: dict[str, Format] = {
    ROUND_ROBIN: round_robin,
    GAUNTLET: gauntlet,
    ADAPTIVE: adaptive,
    MATCH: round_robin,
    SPRT: sequential,
    LADDER: ladder,
}


def pairs_wanted(tournament: Tournament, evidence: Evidence | None = None) -> dict[Pairing, int]:
    wanted = _FORMATS[tournament.format].pairs_wanted(tournament, evidence)
    if not (withdrawn := tournament.withdrawn):  # There may be a hundred thousand pairings.
        return wanted
    return {pairing: pairs for pairing, pairs in wanted.items() if withdrawn.isdisjoint(pairing)}


def games_wanted(tournament: Tournament) -> int:
    """Of a format that may stop early, the most until it has stopped."""
    if tournament.stopped_at is not None:
        return tournament.stopped_at
    return 2 * sum(pairs_wanted(tournament).values())
