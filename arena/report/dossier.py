"""All that is known of a tournament, from which every page and table is made."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from arena.model import BotVersion, Tournament
from arena.rating.leaderboard import Ratings
from arena.report.facts import Facts
from arena.report.overview import overview
from arena.report.verdict import Verdict


@dataclass(frozen=True)
class Standing:
    """What is known without reading any game's moves."""

    tournament: Tournament
    ratings: Ratings
    results: pd.DataFrame  # What `ratings` are of, in planned order.
    planned: int
    state: str = "unfinished"  # Why it has fewer games than were planned.
    verdict: Verdict | None = None  # Of a sequential test.

    @cached_property
    def entrants(self) -> dict[str, BotVersion]:
        return dict(zip(self.tournament.labels, self.tournament.entrants, strict=True))

    @cached_property
    def bot_pages(self) -> dict[str, str]:
        """The page of each bot in the table, by its label. A ladder's old versions have none."""
        labels = self.ratings.table["bot"]
        return {
            label: f"bot.{re.sub('[^a-z0-9_-]+', '.', label).strip('.')}.html" for label in labels
        }

    @cached_property
    def context(self) -> dict[str, Any]:
        """What every template is given."""
        shown = overview(self.tournament, self.ratings, self.results, self.planned)
        return shown | {"state": self.state, "bot_pages": self.bot_pages, "verdict": self.verdict}


@dataclass(frozen=True)
class Dossier:
    standing: Standing
    facts: Facts
    # An Elo table, by label, with the entrants' other versions in it too; empty if there are none.
    versions: pd.DataFrame
