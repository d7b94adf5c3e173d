"""Barring a bot from the whole contest, or from one tournament."""

from arena.api.withdrawing import changing, checked_reason, put_back, take_out
from arena.contest.field import stored_bot
from arena.contest.hosted import state_of, tournament_named
from arena.model import InputError, NotFoundError, Tournament, did_you_mean
from arena.model.text import one_line, quoted
from arena.model.times import now
from arena.model.tournaments import LADDER, Withdrawal
from arena.store import Store


def _reason(text: str) -> str:
    if not (reason := checked_reason(text)):
        raise InputError("Give a reason: it is shown with the standings.")
    return reason


def disqualify(store: Store, word: str, reason: str) -> str:
    """From the ladder and every unfinished hosted tournament. Returns the bot's name."""
    reason, bot = _reason(reason), one_line(word, 100).lower()
    with store.database.writing():
        rules = store.contest.rules()
        if store.contest.owner_of(bot) is None and (name := stored_bot(store, bot).name) != bot:
            raise InputError(f"All versions are disqualified together: name it as '{name}'.")
        if bot in rules.disqualified:
            raise InputError(f"'{bot}' is disqualified already.")
        entrants = []
        for name in {rules.ladder, *store.hosted.names()}:
            if tournament := store.tournaments.get(name):
                entrants += [(name, slot) for slot in _remove(store, tournament, bot, reason)]
        store.hosted.add_disqualification(bot, reason, now(), entrants)
        store.contest.change_rules(disqualified=(*rules.disqualified, bot))
    return bot


def _remove(store: Store, tournament: Tournament, bot: str, reason: str) -> list[int]:
    """Returns the slots that it has withdrawn."""
    slots = [slot for slot in tournament.slots_of(bot) if slot not in tournament.withdrawn]
    if not slots or state_of(store, tournament) in ("finished", "cancelled"):
        return []
    if len(tournament.remaining) - len(slots) < 2 and tournament.format != LADDER:
        store.hosted.wish(tournament.name, "cancelled", f"'{bot}' was disqualified.")
        return []
    take_out(store, tournament, [Withdrawal(slot, True, reason) for slot in slots])
    return slots


def reinstate(store: Store, bot: str) -> None:
    """It plays the games that it has missed. A match that was cancelled stays so."""
    with store.database.writing():
        rules = store.contest.rules()
        if bot not in rules.disqualified:
            raise NotFoundError(f"{quoted(bot)} is not disqualified: there is nothing to undo.")
        store.contest.change_rules(disqualified=tuple(b for b in rules.disqualified if b != bot))
        entrants = store.hosted.drop_disqualification(bot)
        for name in {name for name, _ in entrants}:
            slots = [slot for where, slot in entrants if where == name]
            put_back(store, tournament_named(store, name), slots)


def disqualify_from(store: Store, name: str, word: str, reason: str) -> None:
    reason = _reason(reason)
    with changing(store, tournament_named(store, name)):
        tournament = tournament_named(store, name)
        leaving = [Withdrawal(slot, True, reason) for slot in _entered(tournament, word)]
        take_out(store, tournament, leaving)


def reinstate_in(store: Store, name: str, word: str) -> None:
    with changing(store, tournament_named(store, name)):
        tournament = tournament_named(store, name)
        put_back(store, tournament, _entered(tournament, word))


def _entered(tournament: Tournament, word: str) -> list[int]:
    if not (slots := tournament.slots_of(word.strip())):
        hint = did_you_mean(word, tournament.labels) or " Its standings list its bots."
        raise InputError(f"There is no bot {quoted(word)} in '{tournament.name}'.{hint}")
    return slots
