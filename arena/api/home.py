"""A home: the folder that holds an arena's data, and what every operation on it shares."""

import os
from collections.abc import Callable
from pathlib import Path

from arena.model import InputError, Tournament, did_you_mean
from arena.model.text import printable, quoted
from arena.model.tournaments import HEAD_TO_HEAD
from arena.store import Store


def _say_nothing(text: str) -> None:
    """The default for a notebook or a script."""


class Home:
    def __init__(
        self, path: str | os.PathLike[str] | None, say: Callable[[str], None] | None
    ) -> None:
        chosen = path or os.environ.get("ARENA_HOME")
        self.is_default = not chosen
        self.path = Path(chosen or "arena-data").expanduser().absolute()
        self.cache = self.path / "cache"
        self.store = Store(self.path)
        self.say = say or _say_nothing
        self._said: set[str] = set()

    def say_once(self, text: str) -> None:
        if text and text not in self._said:
            self._said.add(text)
            self.say(text)

    def prepare(self) -> None:
        """Call it before writing anything."""
        is_new = not self.store.database.exists()
        self.store.database.create()
        if is_new:
            self.say(f"Created a new arena home in {printable(str(self.path))}")

    def tournament(self, name: str | None) -> Tournament:
        found = self.store.tournaments.get(self.tournament_name(name))
        assert found
        return found

    def tournament_name(self, name: str | None) -> str:
        """Without a name, that of the one that was run last, matches aside."""
        names, matches = self.store.tournaments.names(), self.store.tournaments.names(*HEAD_TO_HEAD)
        if name is None and (rated := [each for each in names if each not in matches]):
            return rated[-1]
        if name in names:
            return name
        if name is None or not names:
            raise InputError(
                f"There is no tournament in {printable(str(self.path))}: play one with arena run "
                "or arena demo, or name another home with --home."
            )
        hint = did_you_mean(name, names) or " arena tournaments lists them."
        raise InputError(f"There is no tournament {quoted(name)}.{hint}")
