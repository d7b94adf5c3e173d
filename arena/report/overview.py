"""What every page is given, and all that the leaderboard needs. It stays cheap for the ladder."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

from arena.model import Tournament
from arena.rating.leaderboard import Ratings
from arena.rating.remarks import remarks

_TICK_STEPS = (5, 10, 25, 50, 100, 250, 500, 1000, 2500)
_MAX_TICKS = 4.5


@dataclass(frozen=True, slots=True)
class Axis:
    """The Elo scale on which a group's intervals are drawn."""

    low: float
    high: float

    @property
    def ticks(self) -> range:
        span = self.high - self.low
        fallback = 10 ** math.ceil(math.log10(span / _MAX_TICKS))
        step = next((step for step in _TICK_STEPS if span / step < _MAX_TICKS), fallback)
        return range(math.ceil(self.low / step) * step, math.floor(self.high) + 1, step)

    def percent(self, elo: float) -> float:
        return round(100 * (elo - self.low) / (self.high - self.low), 2)


def overview(
    tournament: Tournament, ratings: Ratings, results: pd.DataFrame, planned: int
) -> dict[str, Any]:
    table = ratings.table
    rated = table[table["games"] > 0]
    return {
        "tournament": tournament,
        "current": set(table["bot"]),
        "remaining": set(tournament.remaining),
        "played": len(results),
        "planned": planned,
        "first_move_elo": table.attrs["first_move_elo"],
        "entrants": dict(zip(tournament.labels, tournament.entrants, strict=True)),
        "groups": [
            (Axis(group["elo_low"].min(), group["elo_high"].max()), list(group.itertuples()))
            for _, group in rated.groupby("group")
        ],
        "remarks": remarks(table),
        "has_ties": table["tied_with_above"].any(),
        "has_misfits": not ratings.misfits.empty,
        "rated": list(rated["bot"]),
        "unrated": list(table.loc[table["games"] == 0, "bot"]),
    }
