"""How hosted tournaments and challenges stand, as the organiser and the challenger are told."""

from collections import Counter
from typing import Any

from arena.api.home import Home
from arena.api.summary import summary
from arena.api.workers import status
from arena.contest.hosted import state_of, tournament_named
from arena.contest.organising import actions_for
from arena.model import Result, Tournament
from arena.model.tournaments import HEAD_TO_HEAD, LADDER
from arena.pool import remotes
from arena.store import Store
from arena.store.hosted import Order
from arena.tournament.course import course_so_far
from arena.tournament.formats.sequential import PAIRING


def progress_of(home: Home, tournament: Tournament) -> dict[str, Any]:
    store = home.store
    state, order = state_of(store, tournament), store.hosted.order(tournament.name)
    return summary(home, tournament) | {
        "state": state,
        "actions": actions_for(store, tournament, state),
        "failure": order.failure if order and state in ("failed", "cancelled") else "",
        "away": _away(home, tournament) if state == "running" else [],
        "score": _score(store, tournament) if tournament.format in HEAD_TO_HEAD else None,
        "verdict": _verdict(store, tournament) if state == "finished" else None,
    }


def _away(home: Home, tournament: Tournament) -> list[str]:
    """The remote bots that it may be waiting for. A ladder waits for none."""
    remote = {
        bot.label for bot in tournament.entrants if bot.remote and tournament.format != LADDER
    }
    return sorted(remote.intersection(tournament.remaining) - remotes.connected(home.cache))


def _score(store: Store, match: Tournament) -> dict[str, int]:
    """As the first bot sees it."""
    counts = Counter(
        result if result in (Result.DRAW, Result.VOID) else (result == Result.BLACK) == (black == 0)
        for black, _, _, result, *_ in store.games.results(match.name)
    )
    return {"wins": counts[True], "draws": counts[Result.DRAW], "losses": counts[False]}


def _verdict(store: Store, match: Tournament) -> str | None:
    if not (test := match.parameters.hypotheses):
        return None
    from arena.api.sequential import judge  # Loads scipy.

    pairs = course_so_far(store, match).evidence.pairings[PAIRING].scored
    return str(judge(pairs, test)["verdict"])


def organised_names(store: Store) -> list[str]:
    """All but the challenges: the ladder, and then the one that was started or extended last."""
    challenges, ladder = store.hosted.challenge_names(), store.contest.rules().ladder
    names = [name for name in reversed(store.tournaments.names()) if name not in challenges]
    return sorted(names, key=lambda name: name != ladder)


def challenge_progress(home: Home, order: Order) -> dict[str, Any]:
    """The causes of a failure can quote a build of the opponent, so they are left out."""
    match = tournament_named(home.store, order.tournament)
    progress, account = progress_of(home, match), home.store.accounts.by_id(order.challenger or 0)
    notes = {
        "running": " ".join(f"Waiting for {bot} to connect." for bot in progress["away"]),
        "cancelled": progress["failure"],
        "failed": "The arena could not play all of its games. The organiser can see why.",
    }
    return {
        **{key: progress[key] for key in ("name", "state", "games", "played", "time", "size")},
        **progress["score"],
        "bot": match.entrants[0].label,
        "opponent": match.entrants[1].label,
        "challenger": account.name if account else "",
        "made_at": order.challenged_at,
        "note": notes.get(progress["state"], ""),
    }


def failures(home: Home) -> list[dict[str, Any]]:
    """What the arena itself could not do. A bot's forfeit is a result, and is not here."""
    found: list[dict[str, Any]] = []
    for name in home.store.hosted.troubled():
        progress = progress_of(home, tournament_named(home.store, name))
        where = {"tournament": name, "may_retry": "retry" in progress["actions"]}
        if progress["failure"]:
            found.append({"kind": "director", "cause": progress["failure"], **where})
        found += [{"kind": "set_aside", **each, **where} for each in progress["set_aside"]]
    workers = status(home, None)["workers"]
    declined = sorted({(each["machine"], why) for each in workers for why in each["declined"]})
    return found + [{"kind": "declined", "machine": at, "cause": why} for at, why in declined]
