"""The ratings of one name's versions."""

from dataclasses import dataclass

import pandas as pd

from arena.report.dossier import Dossier

_COLUMNS = ["bot", "elo", "elo_low", "elo_high", "games"]


@dataclass(frozen=True, slots=True)
class History:
    table: pd.DataFrame  # Oldest first, and drafts last. Empty unless there are two to compare.
    apart: int  # Rated versions that no chain of games connects with this one.
    has_own_scale: bool  # Its 0 is not the leaderboard's.


def history_of(dossier: Dossier, bot: str) -> History:
    wider, own = dossier.versions, dossier.standing.ratings.table
    table = wider if len(wider) and (wider["bot"] == bot).any() else own
    rows = table[table["bot"].str.startswith(bot.partition("@")[0] + "@") & (table["games"] > 0)]
    connected = rows.loc[rows["group"].isin(rows.loc[rows["bot"] == bot, "group"]), _COLUMNS]
    apart = len(rows) - len(connected) if len(connected) else 0
    versions = [_version(label) for label in connected["bot"]]
    if len(set(versions)) < 2:
        return History(connected.iloc[:0], apart, False)
    connected.insert(1, "version", versions)
    order = sorted(range(len(versions)), key=lambda row: _age(versions[row]))
    here, there = (each.loc[each["bot"] == bot, "elo"].item() for each in (table, own))
    return History(connected.iloc[order], apart, round(here) != round(there))


def _version(label: str) -> str:
    """A bot that plays itself has a seat's number after its label."""
    return label.partition("@")[2].partition(" ")[0]


def _age(version: str) -> tuple[float, str]:
    return int(version) if version.isdigit() else float("inf"), version
