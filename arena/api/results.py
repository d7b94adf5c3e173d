"""Stored games as DataFrames and Elo tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from arena.api.home import Home
from arena.api.rated_field import assess_field, field_of, pooled
from arena.api.summary import summary
from arena.model import BotVersion, InputError, Tournament, did_you_mean
from arena.model.text import quoted
from arena.model.tournaments import HEAD_TO_HEAD, LADDER
from arena.rating import DEFAULT_PRIOR
from arena.rating.leaderboard import Ratings, assess
from arena.store import RESULT_COLUMNS

_BY_POINTS = ["place", "bot", "points", "head_to_head", "sonneborn_berger", "games", "elo"]


def results_frame(home: Home, tournament: Tournament) -> pd.DataFrame:
    """The games that count, with each `opening` as its number in the tournament."""
    rows = home.store.games.results(tournament.name)
    frame = pd.DataFrame(list(rows), columns=list(RESULT_COLUMNS))
    known = len(tournament.entrants)  # More may have joined since it was read.
    frame = frame[(frame["black"] < known) & (frame["white"] < known)].reset_index(drop=True)
    for color in ("black", "white"):
        slots = frame[color].to_numpy(int)
        frame[color] = pd.Categorical.from_codes(slots, pd.Index(tournament.labels))
    return frame


def games_to_rate(home: Home, tournament: Tournament) -> pd.DataFrame:
    """With each `opening` as its moves: numbers differ for a reused one, and agree by chance."""
    frame = results_frame(home, tournament)
    return frame.assign(
        opening=frame["opening"].map(home.store.tournaments.openings(tournament.name))
    )


def widest_margin(home: Home, tournament: Tournament) -> float:
    """Half of the widest interval in the leaderboard."""
    table = assess(games_to_rate(home, tournament), bots=tournament.remaining).table
    return float((table["elo_high"] - table["elo"]).max())


def leaderboard(
    home: Home,
    tournament: Tournament,
    *,
    table: str = "elo",
    anchor: Mapping[str, float] | None = None,
    all: bool = False,
    every_version: bool = False,
    prior: float | None = None,
) -> pd.DataFrame:
    if table not in _TABLES:
        raise InputError(f"There is no table {quoted(table)}: choose from {', '.join(_TABLES)}.")
    if every_version and not all and tournament.format != LADDER:
        raise InputError("A tournament's table has every version already: add --all for others'.")
    with home.store.database.snapshot():
        tournaments = alike(home, tournament) if all else [tournament]
        fields = [
            field_of(home, each, games_to_rate(home, each), every_version) for each in tournaments
        ]
        for each in tournaments:
            _mention_progress(home, each)
    field = pooled(fields, _what_was_pooled(tournaments, every_version)) if all else fields[0]
    bots, latest = field.bots, field.latest
    ratings = assess_field(
        field,
        only_latest=(all or field.is_ladder) and not every_version,
        prior=DEFAULT_PRIOR if prior is None else prior,
        anchor={_label(word, bots, latest): elo for word, elo in (anchor or {}).items()},
    )
    return table_of(ratings, table, bots)


def table_of(ratings: Ratings, table: str, bots: Mapping[str, BotVersion]) -> pd.DataFrame:
    chosen = _with_versions(_TABLES[table](ratings), bots)
    chosen.attrs = ratings.table.attrs
    return chosen


def ratings_of(home: Home, tournament: Tournament, results: pd.DataFrame | None = None) -> Ratings:
    """By label, with a ladder's old versions hidden. `results` are from `games_to_rate`."""
    results = games_to_rate(home, tournament) if results is None else results
    field = field_of(home, tournament, results, every_version=False)
    return assess_field(field, only_latest=field.is_ladder)


def _by_points(ratings: Ratings) -> pd.DataFrame:
    return ratings.table.sort_values("place", kind="stable", ignore_index=True)[_BY_POINTS]


_TABLES: dict[str, Callable[[Ratings], pd.DataFrame]] = {
    "elo": lambda ratings: ratings.table,
    "points": _by_points,
    "superiority": Ratings.superiority_rows,
    "misfits": lambda ratings: ratings.misfits,
}


def _with_versions(table: pd.DataFrame, bots: Mapping[str, BotVersion]) -> pd.DataFrame:
    """Splits each column of labels into names and versions."""
    table = table.copy()
    for names, versions in (("bot", "version"), ("opponent", "opponent_version")):
        if names in table:
            meant = [bots[label] for label in table[names]]
            table[names] = [bot.name for bot in meant]
            table.insert(list(table).index(names) + 1, versions, [bot.version for bot in meant])
    return table


def alike(home: Home, model: Tournament) -> list[Tournament]:
    if model.format in HEAD_TO_HEAD:
        raise InputError(f"'{model.name}' is a head-to-head: with --all, name a tournament.")

    def conditions(tournament: Tournament) -> object:
        return replace(tournament.settings, seed=0), sorted(tournament.parameters.book)

    return [
        each
        for each in map(home.tournament, sorted(home.store.tournaments.names()))
        if each.format not in HEAD_TO_HEAD and conditions(each) == conditions(model)
    ]


def _mention_progress(home: Home, tournament: Tournament) -> None:
    state = summary(home, tournament)
    if (played := state["played"]) < (total := state["games"]):
        limit = f"{'at most ' if tournament.may_stop_early else ''}{total:,}"
        home.say(f"{tournament.name}: {played:,} of {limit} games have been played so far.")


def _label(word: str, bots: Mapping[str, BotVersion], latest: Mapping[str, str]) -> str:
    if (label := latest.get(word.lower(), word.lower())) not in bots:
        hint = did_you_mean(word, bots) or " Name one that it lists."
        raise InputError(f"There is no bot {quoted(word)} in this table to anchor.{hint}")
    return label


def _what_was_pooled(tournaments: Sequence[Tournament], every_version: bool) -> str:
    settings, names = tournaments[0].settings, ", ".join(each.name for each in tournaments)
    return (
        f"{'Every version' if every_version else 'The latest version'} of each bot, from the "
        f"tournaments with the same settings ({settings.time} on "
        f"{settings.width}x{settings.height}): {names}."
    )
