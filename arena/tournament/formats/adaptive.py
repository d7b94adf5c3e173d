"""Rounds of games, each spent where the ranking is least certain."""

import math
from collections import Counter

from arena.model import Pairing, Tournament
from arena.model.defaults import DEFAULT_ADAPTIVE_GAMES
from arena.tournament.formats.evidence import Evidence

_ROUND_SHARE = 4  # A round adds a quarter to what has been played,
_LONGEST_ROUND = 500  # up to so many pairs.
_CHECK_GROWTH = 1.05
_MARGIN_OF_ONE_GAME = 681  # Elo, at 95%, between equals who never draw.
_ROOM_FOR_PRECISION = 4


def usual_budget(bots: int, precision: float | None) -> int:
    """In games. With a precision, several times what a field of equals would need."""
    needed = _ROOM_FOR_PRECISION * (_MARGIN_OF_ONE_GAME / (precision or math.inf)) ** 2 / 2
    return 2 * math.ceil(bots * max(needed, DEFAULT_ADAPTIVE_GAMES) / 2)


def pairs_wanted(tournament: Tournament, evidence: Evidence | None) -> dict[Pairing, int]:
    slots = sorted(set(range(len(tournament.entrants))) - tournament.withdrawn)
    budget, precision = (tournament.parameters.max_games or 0) // 2, tournament.parameters.precision
    if len(slots) < 2:
        return {}
    if not evidence:  # Who will meet whom is not known yet, so all get an even share.
        each, more = divmod(budget, len(slots) - 1)
        return {(slots[i], slots[i + 1]): each + (i < more) for i in range(len(slots) - 1)}
    wanted = Counter({pairing: counts.settled for pairing, counts in evidence.pairings.items()})
    played = wanted.total()
    if played >= budget:
        return wanted
    size = max(len(slots), min(played // _ROUND_SHARE, _LONGEST_ROUND))
    if precision and _is_checkpoint(played, size) and evidence.widest_margin() <= precision:
        return wanted
    from arena.tournament.formats.allocation import allocate  # Loads scipy.

    return wanted + allocate(slots, evidence, min(size, budget - played), precision)


def _is_checkpoint(played: int, size: int) -> bool:
    """Rating every game after each round would cost more and more; doing so at each 5% does not."""
    before, now = (int(math.log(max(pairs, 1), _CHECK_GROWTH)) for pairs in (played - size, played))
    return before < now
