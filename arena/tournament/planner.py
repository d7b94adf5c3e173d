"""Turns a wish for more pairs into stored games, each with its number, opening and seeds."""

import hashlib
from collections.abc import Callable

from arena.model import Pairing, PlannedGame, Tournament
from arena.store import Store, game_id
from arena.tournament.openings import Openings


def seeds_for(seed: int, black: str, white: str, opening: int) -> tuple[int, int]:
    """From the game's identity alone, and of 31 bits, which fit an int in every language.

    An audit holds stored games against this, so it must never change.
    """
    digest = hashlib.sha256(f"{seed} {black} {white} {opening}".encode()).digest()
    return int.from_bytes(digest[:4]) >> 1, int.from_bytes(digest[4:8]) >> 1


class Planner:
    """Its user holds the tournament's lock."""

    def __init__(self, store: Store, tournament: Tournament, say: Callable[[str], None]) -> None:
        self._store, self._name, self._seed = store, tournament.name, tournament.settings.seed
        self._labels, self._openings = tournament.labels, Openings(store, tournament, say)
        self._last_number = store.games.last_number(self._name)
        self.planned = store.games.pairs_planned(self._name)

    def follow(self, tournament: Tournament) -> None:
        """The same tournament, after it has gained entrants."""
        self._labels = tournament.labels

    def plan(self, pairing: Pairing, pairs: int) -> tuple[PlannedGame, ...]:
        first, plans = self.planned.get(pairing, 0), list[PlannedGame]()
        with self._store.database.writing():
            for number in range(first, first + pairs):
                opening = self._openings.get(number)
                for black, white in (pairing, pairing[::-1]):
                    seeds = seeds_for(self._seed, self._labels[black], self._labels[white], number)
                    identifier = game_id(self._name, self._last_number + len(plans) + 1)
                    plans.append(PlannedGame(identifier, black, white, number, opening, *seeds))
            self._store.games.add_planned(self._name, pairing, plans)
        self.planned[pairing] = first + pairs
        self._last_number += len(plans)
        return tuple(plans)
