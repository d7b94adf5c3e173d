"""Standings by points, which count every game and need no model."""

import numpy as np
import pandas as pd

from arena.rating.evidence import Evidence

ORDER = ["points", "head_to_head", "sonneborn_berger"]


def by_points(evidence: Evidence, names: pd.Index, shown: pd.Index) -> pd.DataFrame:
    """Each `shown` bot's `place` among them, and the columns that decide it."""
    met, played = evidence.pairings, evidence.games + evidence.repeats
    for_black = np.round(2 * evidence.by_pairing(evidence.points * played / evidence.games)) / 2
    taken = np.zeros((met.bots, met.bots))  # By the row's bot from the column's.
    taken[met.black, met.white] += for_black
    taken[met.white, met.black] += evidence.by_pairing(played) - for_black
    points = taken.sum(axis=1)
    among_equals = (taken * (points[:, None] == points)).sum(axis=1)
    columns = dict(zip(ORDER, (points, among_equals, taken @ points), strict=True))
    table = pd.DataFrame(columns, index=names).loc[shown]
    level = table.groupby(ORDER).ngroup()
    table.insert(0, "place", level.rank(method="min", ascending=False).astype(np.int64))
    return table
