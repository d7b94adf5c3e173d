"""Two bots, judged by colour-swapped pairs of games: the pair is the independent unit."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

PAIR_SCORES = np.linspace(0, 1, 5)  # A pair's 0, 1/2, 1, 3/2 or 2 points, per game.
_BLACK_HALVES = {"black": 2, "draw": 1, "white": 0}


def pair_points(games: pd.DataFrame, bot: str) -> "pd.Series[int]":
    """The bot's half points (0 to 4) by opening, for pairs of which both games count."""
    counted = games[games["result"] != "void"]
    as_black = counted["result"].astype(str).map(_BLACK_HALVES).astype(int)
    halves = as_black.where(counted["black"] == bot, 2 - as_black).groupby(counted["opening"])
    points: pd.Series[int] = halves.sum()[halves.size() == 2]
    return points


def pair_counts(points: "pd.Series[int]") -> list[int]:
    return [int(count) for count in np.bincount(points.to_numpy(int), minlength=5)]


def elo_of(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def match_elo(pairs: Sequence[int]) -> dict[str, float]:
    """The Elo of the mean score, its 95% interval, and `los`, the likelihood of superiority.

    The interval is the normal one from the variance per pair, as fishtest and fastchess give it.
    Where that would be of no width or leave 0 to 1, it is Wilson's (1927) for so many pairs.
    """
    counts = np.asarray(pairs, float)
    if not (total := counts.sum()):
        return {"elo": math.nan, "elo_low": -math.inf, "elo_high": math.inf, "los": 0.5}
    score = float(counts @ PAIR_SCORES / total)
    error = math.sqrt(counts @ (PAIR_SCORES - score) ** 2) / total
    z = float(ndtri(0.975))
    low, high = score - z * error, score + z * error
    if not 0 < low < high < 1:
        pull = z**2 / total
        centre = (score + pull / 2) / (1 + pull)
        half = z * math.sqrt(score * (1 - score) / total + pull / (4 * total)) / (1 + pull)
        low, high = (centre - half if score else 0.0), (centre + half if score < 1 else 1.0)
        error = 0.5 / math.sqrt(total)
    los = float(ndtr((score - 0.5) / error))
    return {"elo": elo_of(score), "elo_low": elo_of(low), "elo_high": elo_of(high), "los": los}
