"""A tournament and how far it has got."""

from typing import Any

from arena.api.home import Home
from arena.model import Tournament
from arena.model.tournaments import LADDER
from arena.tournament.formats import games_wanted


def summary(home: Home, tournament: Tournament) -> dict[str, Any]:
    games, name = home.store.games, tournament.name
    set_aside = [{"cause": why, "games": n} for why, n in games.set_aside_counts(name).items()]
    if tournament.stopped_at is not None:
        set_aside = []  # It turned out not to need them.
    played = games.count_played(name)
    return {
        **tournament.to_json(),
        "games": played if tournament.format == LADDER else games_wanted(tournament),
        "played": played,
        "set_aside": set_aside,
    }
