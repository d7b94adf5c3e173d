"""Taking a bot out of a tournament, and putting it back."""

import contextlib
from typing import Any

from arena.api.home import Home
from arena.api.summary import summary
from arena.model import InputError, Tournament, did_you_mean
from arena.model.text import one_line, quoted
from arena.model.tournaments import HEAD_TO_HEAD, LADDER, Withdrawal
from arena.store import Store

MAX_REASON = 200


def withdraw(
    home: Home, bot: str, name: str | None, *, disqualify: bool, reason: str, undo: bool
) -> dict[str, Any]:
    if undo and (disqualify or reason):
        raise InputError("--undo puts a bot back, so it takes neither --disqualify nor --reason.")
    reason, store, name = checked_reason(reason), home.store, home.tournament_name(name)
    with changing(store, home.tournament(name)):
        tournament = home.tournament(name)
        slots = _slots(tournament, bot)
        if undo:
            put_back(store, tournament, slots)
        else:
            take_out(store, tournament, [Withdrawal(slot, disqualify, reason) for slot in slots])
    return summary(home, home.tournament(name)) | {"bot": _called(tournament, slots)}


def checked_reason(reason: str) -> str:
    if len(reason) > MAX_REASON:
        raise InputError(f"The reason is too long: give it in {MAX_REASON} characters or fewer.")
    return one_line(reason, MAX_REASON)


def changing(store: Store, tournament: Tournament) -> contextlib.ExitStack:
    """A transaction in which to read the tournament again, and change its withdrawals."""
    name = tournament.name
    if tournament.format in HEAD_TO_HEAD:
        raise InputError(f"'{name}' is a head-to-head and has no table: name a tournament.")
    with contextlib.ExitStack() as stack:
        # A server's directors notice the change. Any other would go on playing the bot.
        if tournament.format != LADDER and not store.hosted.order(name):
            stack.enter_context(store.tournaments.directing(name))
        stack.enter_context(store.database.writing())
        return stack.pop_all()


def take_out(store: Store, tournament: Tournament, leaving: list[Withdrawal]) -> None:
    by_slot = {each.slot: each for each in (*tournament.withdrawals, *leaving)}
    if len(tournament.entrants) - len(by_slot) < 2:
        bot = _called(tournament, [each.slot for each in leaving])
        raise InputError(
            f"Without {bot}, one bot would be left in '{tournament.name}': it needs two."
        )
    store.tournaments.set_withdrawals(tournament.name, by_slot.values())
    store.hosted.revise(tournament.name)


def put_back(store: Store, tournament: Tournament, slots: list[int]) -> None:
    name, barred = tournament.name, store.contest.rules().disqualified
    if tournament.withdrawn.isdisjoint(slots):
        bot = _called(tournament, slots)
        raise InputError(f"{bot} is still in '{name}': there is nothing to undo.")
    if (bot := tournament.entrants[slots[0]].name) in barred:
        raise InputError(
            f"'{bot}' is disqualified from the whole contest: undo that on the organiser's page."
        )
    staying_out = [each for each in tournament.withdrawals if each.slot not in slots]
    store.tournaments.set_withdrawals(name, staying_out)
    store.hosted.revise(name)


def _called(tournament: Tournament, slots: list[int]) -> str:
    return tournament.labels[slots[0]] if len(slots) == 1 else tournament.entrants[slots[0]].name


def _slots(tournament: Tournament, word: str) -> list[int]:
    labels = tournament.labels
    if not (slots := tournament.slots_of(word)):
        hint = did_you_mean(word, labels) or f" arena leaderboard {tournament.name} lists its bots."
        raise InputError(f"There is no bot {quoted(word)} in '{tournament.name}'.{hint}")
    if len(slots) > 1 and tournament.format != LADDER:
        versions = " and ".join(labels[slot] for slot in slots)
        raise InputError(f"'{tournament.name}' has {versions}: name one with its version.")
    return slots
