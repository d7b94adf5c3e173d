"""Errors that are told to a person as one sentence. Anything else is a bug and keeps its trace."""

import difflib
from collections.abc import Iterable


class ArenaError(Exception):
    """The thing asked for failed. The message names the cause and the cure."""


class InputError(ArenaError):
    """What the user typed or handed in cannot be used."""


class NotFoundError(InputError):
    """What was named does not exist, or is not the asker's to know of."""


class ForbiddenError(InputError):
    """The asker may not do this."""


class LimitError(InputError):
    """A stated limit on rate has been reached, and it lifts in `seconds`."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class TooLargeError(InputError):
    """Past a stated limit on size."""


class BotError(ArenaError):
    """A bot does not build or cannot play. `output` is the compiler's or the bot's own words."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output


class MachineError(ArenaError):
    """This machine lacks something that a bot needs; another may have it. Never a forfeit."""


class DisturbedError(ArenaError):
    """Something outside a bot broke its game. Never a forfeit: the game is played again."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append that offers the nearest known word, or nothing."""
    nearest = difflib.get_close_matches(word[:100].lower(), list(known), n=1)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""
