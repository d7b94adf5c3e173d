"""Creating a ladder, or going on with the stored one."""

import contextlib
from dataclasses import replace

from arena.api.building import build
from arena.api.home import Home
from arena.api.options import Options
from arena.api.roster import Roster, version_of
from arena.model import BotVersion, InputError, MachineError
from arena.model.house import HOUSE, HOUSE_BOTS
from arena.model.tournaments import LADDER
from arena.submission import read_submission

_THINKING_HOUSE_BOTS = HOUSE_BOTS[2:]


def open_ladder(home: Home, name: str, options: Options) -> None:
    """Creates it with the house bots, or holds the options against the stored one."""
    cure = "start a new ladder with --ladder NEWNAME"
    if stored := home.store.tournaments.get(name):
        if stored.format != LADDER:
            raise InputError(f"'{name}' is taken by a tournament ({stored.format}): {cure}.")
        if clause := options.contradiction(stored):
            raise InputError(
                f"The ladder '{name}' was set up {clause}: leave the option out to go on with it, "
                f"or {cure}."
            )
        return
    home.prepare()
    ladder = options.new_tournament(name, LADDER, _house_bots(home), ())
    home.store.tournaments.save(replace(ladder, games_per_pairing=0))


def _house_bots(home: Home) -> list[BotVersion]:
    """A trial would take seconds only to find that those that think use their clocks."""
    for name in _THINKING_HOUSE_BOTS:
        if not home.store.bots.named(name):
            home.say_once("Building the house bots, which takes a moment the first time.")
            submission = read_submission(HOUSE / name)
            with contextlib.suppress(MachineError):  # The roster says what is left out.
                build(home, submission)
                bot = replace(version_of(submission), house=True)
                home.store.bots.add(bot, submission.bundle.data)
    return Roster(home).house_bots()
