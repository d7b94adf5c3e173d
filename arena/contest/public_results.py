"""A contest's results, as spectators may see them."""

import dataclasses
from typing import Any

from arena.accounts.ownership import may_look_inside
from arena.api.home import Home
from arena.api.summary import summary
from arena.contest.hosted import state_of, tournament_named
from arena.model import BotVersion, Game, NotFoundError, Tournament
from arena.model.contest import Account
from arena.model.text import quoted
from arena.model.tournaments import HEAD_TO_HEAD, RATED_FORMATS
from arena.report.replay.data import board_of, replay_of
from arena.store import game_id, split_game_id
from arena.store.search import Ending, Filter

_LATEST_MATCHES = 20
_UNTOLD = "The arena could not play them; the organiser can see why."


def public_progress(home: Home, tournament: Tournament) -> dict[str, Any]:
    """Why a game was set aside can quote a bot's output, so that is left out."""
    facts = summary(home, tournament)
    count = sum(entry["games"] for entry in facts["set_aside"])
    set_aside = [{"cause": _UNTOLD, "games": count}] if count else []
    return facts | {"set_aside": set_aside, "state": state_of(home.store, tournament)}


def every_progress(home: Home, rated_only: int = 0) -> list[dict[str, Any]]:
    """Newest first, and of the many challenges only the latest; or so many rated tournaments."""
    names = home.store.tournaments.names
    forgotten = set(names(*HEAD_TO_HEAD)[:-_LATEST_MATCHES])
    chosen = names(*RATED_FORMATS)[-rated_only:] if rated_only else names()
    shown = (tournament_named(home.store, name) for name in chosen[::-1] if name not in forgotten)
    return [public_progress(home, tournament) for tournament in shown]


def filter_for(
    tournament: Tournament, bot: str | None, opponent: str | None, ending: Ending | None
) -> Filter:
    def slots(word: str | None) -> tuple[int, ...] | None:
        named = enumerate(zip(tournament.labels, tournament.entrants, strict=True))
        found = (slot for slot, (label, each) in named if word in (label, each.label, each.name))
        return tuple(found) if word else None

    return Filter(slots(bot), slots(opponent), ending)


def games_of(
    home: Home, tournament: Tournament, wanted: Filter, skip: int, most: int, *, newest_first: bool
) -> list[Game]:
    store = home.store
    numbers = store.search.numbers(tournament.name, wanted, skip, most, newest_first=newest_first)
    games = list(store.games.numbered(tournament, numbers))
    return games[::-1] if newest_first else games


def game_named(home: Home, wanted: str) -> Game:
    name, number = split_game_id(wanted) or ("", 0)
    tournament = home.store.tournaments.get(name)
    if not (game := tournament and home.store.games.with_logs(tournament, number)):
        raise NotFoundError(f"There is no played game {quoted(wanted)}: choose one under Games.")
    return game


def replay_named(home: Home, game: str) -> dict[str, Any]:
    found = game_named(home, game)
    name, number = found.tournament, found.plan.number
    earlier, later = (n and game_id(name, n) for n in home.store.search.neighbours(name, number))
    played_in = tournament_named(home.store, name)
    labels, settings = played_in.labels, played_in.settings
    return {
        "board": board_of(settings),
        "replay": replay_of(found, settings.time),
        "labels": {"black": labels[found.plan.black], "white": labels[found.plan.white]},
        "earlier": earlier,
        "later": later,
    }


def game_row(game: Game) -> dict[str, Any]:
    return game.to_json() | {"forfeit": game.record.reason.is_forfeit}


def game_for(home: Home, game: Game, account: Account | None) -> dict[str, Any]:
    """A log that is not the account's to read is None."""
    seen = game_row(game)
    for key, bot in (("black_log", game.black), ("white_log", game.white)):
        is_own = _is_open_to(home, account, bot)
        seen[key] = list(map(dataclasses.asdict, getattr(game.record, key))) if is_own else None
    return seen


def bot_for(home: Home, bot: BotVersion, account: Account | None) -> dict[str, Any]:
    """Its arguments and variables are part of its source."""
    return bot.to_json() | ({} if _is_open_to(home, account, bot) else {"args": [], "env": {}})


def _is_open_to(home: Home, account: Account | None, bot: BotVersion) -> bool:
    # A draft is the organiser's, whoever owns its name.
    is_draft_of_another = not bot.version and not (account and account.is_organiser)
    return not is_draft_of_another and may_look_inside(home.store, account, bot.name)
