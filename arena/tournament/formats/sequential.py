"""Two bots play until a sequential test decides."""

from arena.model import Pairing, Tournament
from arena.tournament.formats.evidence import Evidence

PAIRING = (0, 1)


def pairs_wanted(tournament: Tournament, evidence: Evidence | None) -> dict[Pairing, int]:
    if evidence:
        from arena.rating.sprt import log_likelihood_ratio, verdict  # Loads scipy.

        test, counts = tournament.parameters.hypotheses, evidence.pairings[PAIRING]
        assert test
        llr = log_likelihood_ratio(counts.scored, test)
        if counts.is_barren or verdict(llr, test) != "undecided":
            return {PAIRING: counts.settled}
    return {PAIRING: tournament.games_per_pairing // 2}
