"""Unrated matches that authors ask for."""

import itertools
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from arena.accounts.ownership import may_look_inside
from arena.api.home import Home
from arena.api.options import Options
from arena.contest.field import eligible_bot
from arena.contest.hosted import host, state_of, tournament_named
from arena.contest.organising import steer
from arena.model import (
    BotVersion,
    ForbiddenError,
    InputError,
    LimitError,
    NotFoundError,
    Tournament,
)
from arena.model.contest import Account
from arena.model.text import duration, quoted
from arena.model.times import now
from arena.model.tournaments import MATCH, Parameters
from arena.pool import remotes
from arena.store import Store
from arena.store.hosted import Order

USUAL_GAMES, MOST_GAMES = 4, 20
MOST_OPEN, MOST_PER_HOUR = 2, 20  # For each author.
_RETRY_SECONDS = 10


def challenge(home: Home, account: Account, bot: str, opponent: str, games: int) -> Tournament:
    """Plays under the ladder's settings, with a seed of its own so that the games are new."""
    store = home.store
    if not 2 <= games <= MOST_GAMES or games % 2:
        raise InputError(
            f"A challenge has an even number of games from 2 to {MOST_GAMES}, because each "
            "opening is played with both colours."
        )
    with store.database.writing():
        bots = eligible_bot(store, bot), eligible_bot(store, opponent)
        if not may_look_inside(store, account, bots[0].name):
            raise ForbiddenError(
                f"'{bots[0].name}' is not yours: challenge with a bot of your own."
            )
        _check_remote(home, *bots)
        _check_allowance(store, account)
        ladder = tournament_named(store, store.contest.rules().ladder)
        settings = replace(ladder.settings, seed=Options().new_settings().seed)
        names = (f"challenge{n}" for n in itertools.count(store.hosted.count_challenges() + 1))
        name = next(name for name in names if not store.tournaments.get(name))
        match = Tournament(name, bots, settings, games, MATCH, now())
        match = host(store, replace(match, parameters=Parameters(book=ladder.parameters.book)))
        store.hosted.add_challenge(name, account.id, match.created_at)
    return match


def _check_remote(home: Home, bot: BotVersion, opponent: BotVersion) -> None:
    if bot.remote and bot == opponent:
        raise InputError("A remote bot plays one side at a time: choose another opponent.")
    for each in (bot, opponent):
        if each.remote and each.label not in remotes.connected(home.cache):
            raise InputError(f"The remote bot {each.label} is not connected: try when it is.")


def _check_allowance(store: Store, account: Account) -> None:
    unsettled = store.hosted.unsettled_challenges(account.id)
    states = [state_of(store, tournament_named(store, order.tournament)) for order in unsettled]
    if len(states) - states.count("finished") >= MOST_OPEN:
        raise LimitError(
            f"You may have {MOST_OPEN} challenges open at once: wait for one, or cancel it.",
            _RETRY_SECONDS,
        )
    for oldest in store.hosted.challenges(account.id, 1, MOST_PER_HOUR - 1):
        lifts = datetime.fromisoformat(oldest.challenged_at) + timedelta(hours=1)
        if (seconds := (lifts - datetime.now(UTC)).total_seconds()) > 0:
            raise LimitError(
                f"You may make {MOST_PER_HOUR} challenges an hour: try again in "
                f"{duration(seconds)}.",
                seconds,
            )


def own_challenge(store: Store, account: Account, name: str) -> Order:
    """The organiser may name anyone's."""
    order = store.hosted.order(name)
    if order and order.challenger and (account.is_organiser or order.challenger == account.id):
        return order
    raise NotFoundError(f"You have no challenge {quoted(name)}.")


def call_off(store: Store, account: Account, name: str) -> Order:
    steer(store, own_challenge(store, account, name).tournament, "cancel")
    return own_challenge(store, account, name)
