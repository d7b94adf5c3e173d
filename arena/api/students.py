"""A tournament's students, each with the one entrant that stands for them."""

from dataclasses import dataclass

from arena.api.entries import authors, candidate
from arena.api.home import Home
from arena.model import BotVersion, Tournament
from arena.model.contest import Account, Role
from arena.model.entries import Entry
from arena.model.text import counted, fit_name, one_line
from arena.model.tournaments import LADDER
from arena.tournament.formats.ladder import current_slots


@dataclass(frozen=True, slots=True)
class Student:
    account: Account  # With an id of 0 in a home that has no authors' accounts.
    slot: int | None  # An index into the entrants.
    submitted_at: str = ""
    absence: str = ""  # Why there is no slot.


def students(home: Home, tournament: Tournament) -> list[Student]:
    """Every author by name, those with nothing in the tournament included."""
    store = home.store
    if not (accounts := authors(store)):
        return _without_accounts(tournament)
    owners, recorded = store.contest.owners(), store.finals.entries(tournament.name)
    if strays := {b.name for b in tournament.entrants if not b.house and b.name not in owners}:
        names = one_line(", ".join(sorted(strays)), 200)
        home.say_once(f"Left out {counted(len(strays), 'bot')} that no author owns: {names}.")
    found = []
    for account in accounts:
        standing = candidate(store, account)
        entry = recorded.get(account.id) or standing.entry
        own = [
            slot
            for slot, bot in enumerate(tournament.entrants)
            if owners.get(bot.name) == account.id or (entry and bot == entry.bot)
        ]
        if not own:
            found.append(Student(account, None, "", "not entered" if entry else standing.basis))
            continue
        known = {each.bot.label: each for each in (*standing.eligible, entry) if each}
        if account.id in recorded:
            slot = tournament.entrants.index(recorded[account.id].bot)
        else:
            slot = _foremost(tournament, own, entry, known)
        found.append(Student(account, slot, _received(tournament.entrants[slot], known)))
    return found


def _received(bot: BotVersion, known: dict[str, Entry]) -> str:
    return known[bot.label].received_at if bot.label in known else bot.submitted_at


def _foremost(
    tournament: Tournament, slots: list[int], entry: Entry | None, known: dict[str, Entry]
) -> int:
    """Of those still in it: the author's entry, else the last that could be one, else the last."""
    withdrawn = tournament.withdrawn
    if tournament.format == LADDER:  # Which ranks only the latest version of each name.
        slots = sorted(set(slots) & set(current_slots(tournament))) or slots

    def claim(slot: int) -> tuple[bool, bool, bool, str, int]:
        bot = tournament.entrants[slot]
        is_entry = bool(entry and entry.bot == bot)
        return slot not in withdrawn, is_entry, bot.label in known, _received(bot, known), slot

    return max(slots, key=claim)


def _without_accounts(tournament: Tournament) -> list[Student]:
    """A student is then the author that a manifest names, or else a bot's name."""
    latest = sorted(tournament.entrants, key=lambda bot: bot.version)
    named = {bot.name: bot.author for bot in latest if bot.author}
    slots: dict[str, list[int]] = {}
    for slot, bot in enumerate(tournament.entrants):
        if not bot.house:
            slots.setdefault(named.get(bot.name, bot.name), []).append(slot)
    found: dict[str, Student] = {}
    for name in sorted(slots, key=str.casefold):
        slot, stem, number = _foremost(tournament, slots[name], None, {}), fit_name(name), 1
        while (handle := stem if number == 1 else f"{stem}-{number}") in found:
            number += 1
        account = Account(0, handle, name, Role.AUTHOR)
        found[handle] = Student(account, slot, tournament.entrants[slot].submitted_at)
    return list(found.values())
