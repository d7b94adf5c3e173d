"""Tournaments that the server directs: asking for one, and what has become of it."""

from typing import Literal

from arena.api.home import Home
from arena.api.options import Options
from arena.model import BotVersion, InputError, NotFoundError, Tournament
from arena.model.text import check_name, quoted
from arena.model.tournaments import LADDER, ROUND_ROBIN
from arena.pool.status import is_running
from arena.store import Store
from arena.tournament.formats import games_wanted

State = Literal["running", "paused", "cancelled", "finished", "failed", "unfinished"]


def start_tournament(
    home: Home, name: str, entrants: list[BotVersion], options: Options
) -> Tournament:
    """Stores it for the conductor to play. It may be part of a larger transaction."""
    kind = options.format or ROUND_ROBIN
    options.check_fit(kind)
    book = options.book(options.new_settings(), home.say)
    return host(home.store, options.new_tournament(name, kind, entrants, book))


def host(store: Store, tournament: Tournament) -> Tournament:
    name = check_name(tournament.name, "tournament")
    if len(tournament.entrants) < 2:
        raise InputError("A tournament needs at least two bots: add one, such as a house bot.")
    with store.database.writing():
        check_name_is_free(store, name)
        store.tournaments.save(tournament)
        store.hosted.wish(name, "running")
    return tournament


def check_name_is_free(store: Store, name: str) -> None:
    if store.tournaments.get(name) or name == store.contest.rules().ladder:
        raise InputError(f"There is already a tournament '{name}': choose another name.")


def tournament_named(store: Store, name: str) -> Tournament:
    if not (tournament := store.tournaments.get(name)):
        raise NotFoundError(f"There is no tournament {quoted(name)}.")
    return tournament


def state_of(store: Store, tournament: Tournament) -> State:
    """One that is "unfinished" has games left, and nobody has asked for them to be played."""
    name = tournament.name
    order = store.hosted.order(name)
    if tournament.format == LADDER:
        if name != store.contest.rules().ladder:  # Another has taken its place.
            return "finished"
        return "paused" if order and order.wish == "paused" else "running"
    if store.games.count_played(name) >= games_wanted(tournament):
        return "finished"
    if order and (order.wish != "running" or not order.settled):
        return order.wish
    if is_running(store.database.home / "cache", name):
        return "running"
    has_failed = (order and order.failure) or store.games.set_aside_counts(name)
    return "failed" if has_failed else "unfinished"
