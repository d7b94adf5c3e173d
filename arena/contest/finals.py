"""Starting a final from the authors' entries, and admitting a late one."""

import math
from collections.abc import Sequence
from dataclasses import replace

from arena.api import pseudonyms
from arena.api.entries import Candidate, candidate, candidates
from arena.api.home import Home
from arena.api.options import Options
from arena.api.roster import Roster
from arena.contest.hosted import check_name_is_free, start_tournament, state_of, tournament_named
from arena.model import BotVersion, InputError, NotFoundError, Tournament
from arena.model.contest import Role
from arena.model.house import HOUSE_BOTS
from arena.model.text import check_name, counted, one_line, quoted
from arena.model.times import now, wait_out
from arena.model.tournaments import ADAPTIVE, GAUNTLET, Withdrawal
from arena.store import Store

_REPLACED = "replaced by its author's late entry"


def start_final(
    home: Home, name: str, options: Options, house: Sequence[str] | None, *, freeze: bool
) -> Tournament:
    """`house` is None for all. With `freeze`, a deadline that is still ahead is moved to now."""
    store, options = home.store, replace(options, restart=True)
    _check_plan(store, name, options)
    if not any(each.entry or each.pending for each in candidates(store)):
        raise InputError("No author has a working version in time, so there is nobody to enter.")
    if store.contest.rules().deadline > now() and not freeze:
        raise InputError(
            "The deadline has not passed yet: wait for it, or start the final with 'freeze', "
            "which closes submissions now."
        )
    opponents = _house_bots(home, house)
    _freeze(store)
    with store.database.writing():
        field = candidates(store)
        _check_built(field, "Submissions are closed, but ", "start the final")
        entries = {each.account.id: each.entry for each in field if each.entry}
        if not entries:
            raise InputError("No author's submission works, so there is nobody to enter.")
        bots = [entry.bot for entry in entries.values()]
        final = start_tournament(home, name, [*bots, *opponents], options)
        for account, entry in entries.items():
            store.finals.record(name, account, entry)
        pseudonyms.of_accounts(store, (each.account.id for each in field))
    return final


def _check_plan(store: Store, name: str, options: Options) -> None:
    """Before submissions are frozen, which a mistyped form must not do."""
    check_name_is_free(store, check_name(name, "tournament"))
    if options.format == GAUNTLET:
        raise InputError("A gauntlet tests one bot, so it cannot be a final: use round-robin.")
    if options.format == ADAPTIVE and options.games:
        raise InputError("An adaptive final decides its own games per pairing: leave that empty.")
    if options.format != ADAPTIVE and options.max_games:
        raise InputError("Only an adaptive final has max_games: give games per pairing instead.")


def _house_bots(home: Home, names: Sequence[str] | None) -> list[BotVersion]:
    if names is None:
        return Roster(home).house_bots()
    if unknown := [name for name in names if name not in HOUSE_BOTS]:
        raise InputError(
            f"{quoted(unknown[0])} is not a house bot: choose from {', '.join(HOUSE_BOTS)}."
        )
    return [Roster(home).house_bot(name) for name in HOUSE_BOTS if name in names]


def _freeze(store: Store) -> None:
    with store.database.writing():
        deadline = store.contest.rules().deadline
        if not deadline or deadline > now():
            deadline = store.contest.change_rules(deadline=now()).deadline
    wait_out(deadline)


def _check_built(field: Sequence[Candidate], preamble: str, action: str) -> None:
    if waiting := [each for each in field if each.pending]:
        count = sum(each.pending for each in waiting)
        names = one_line(", ".join(each.account.name for each in waiting), 200)
        raise InputError(
            f"{preamble}{counted(count, 'submission')} received in time "
            f"{'is' if count == 1 else 'are'} still waiting or building ({names}): {action} once "
            "that is done. The Submissions page shows any that are stuck."
        )


def final_named(store: Store, name: str) -> Tournament:
    final = tournament_named(store, name)
    if name not in store.finals.names():
        raise NotFoundError(f"The tournament '{name}' is not a final.")
    return final


def latecomers(store: Store, name: str, field: Sequence[Candidate]) -> list[Candidate]:
    """Those whose entry is now another than the final has of them."""
    entered = {account: entry.bot for account, entry in store.finals.entries(name).items()}
    return [each for each in field if each.entry and each.entry.bot != entered.get(each.account.id)]


def _with_games_for_one_more(final: Tournament) -> Tournament:
    """What is left of an adaptive final's budget may be too little to rate a newcomer."""
    if final.format != ADAPTIVE or not (budget := final.parameters.max_games):
        return final
    average = 2 * math.ceil(budget / max(2, len(final.remaining)))  # A game has two players.
    parameters = replace(final.parameters, max_games=budget + average)
    return replace(final, parameters=parameters, stopped_at=None)


def admit_late(store: Store, name: str, handle: str) -> Tournament:
    """The author's present entry joins the final, in place of any that they had in it."""
    with store.database.writing():
        final, account = final_named(store, name), store.accounts.by_handle(handle)
        if not account or account.role is not Role.AUTHOR:
            raise NotFoundError(f"There is no author with the handle {quoted(handle)}.")
        if state_of(store, final) == "cancelled":
            raise InputError(f"The final '{name}' was cancelled: start another.")
        standing, before = candidate(store, account), store.finals.entries(name).get(account.id)
        _check_built([standing], "", "add the entry")
        if not (entry := standing.entry):
            raise InputError(f"{account.name} has nothing to enter: {standing.basis}.")
        if before and before.bot == entry.bot:
            raise InputError(f"{account.name} is in '{name}' already, with {entry.bot.label}.")
        staying = [bot for slot, bot in enumerate(final.entrants) if slot not in final.withdrawn]
        if entry.bot not in final.entrants:
            final = _with_games_for_one_more(final)
        grown = Options().extended(final, [*staying, entry.bot])
        slot = grown.entrants.index(entry.bot)
        out = {w.slot: w for w in final.withdrawals if w != Withdrawal(slot, reason=_REPLACED)}
        if slot in out:
            raise InputError(f"{entry.bot.label} was taken out of '{name}': reinstate it first.")
        if before:
            old = final.entrants.index(before.bot)
            out.setdefault(old, Withdrawal(old, reason=_REPLACED))
        store.tournaments.save(replace(grown, stopped_at=None))
        store.tournaments.set_withdrawals(name, out.values())
        store.finals.record(name, account.id, entry)
        store.hosted.revise(name)
        return tournament_named(store, name)
