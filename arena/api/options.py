"""What a caller asks of a tournament, checked, and held against what is stored."""

import math
import os
import secrets
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from arena.game import parse_size
from arena.model import BotVersion, InputError, Settings, TimeControl, Tournament, did_you_mean
from arena.model.defaults import DEFAULT_GAMES, DEFAULT_OPENING_PLIES, DEFAULT_TIME
from arena.model.text import one_line, quoted, sentence
from arena.model.times import now
from arena.model.tournaments import ADAPTIVE, RATED_FORMATS, Parameters
from arena.tournament.formats.adaptive import usual_budget

MAX_ENTRANTS = 500
_KINDS: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("time", "size", "format"), (str,)),
    **dict.fromkeys(("startup", "precision"), (float, int)),
    "openings": (str, type(Path())),
    "restart": (bool,),
}
_RANGES = {
    "games": (2, 10_000_000),
    "max_games": (2, 10_000_000),
    "precision": (1, 1000),
    "seed": (0, 2**63 - 1),
    "opening_plies": (0, 40),
    "memory": (16, 1 << 20),
    "startup": (0.1, 3600),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """None leaves a choice to the stored tournament, or else to the default."""

    format: str | None = None
    games: int | None = None
    max_games: int | None = None
    precision: float | None = None
    time: str | None = None
    size: str | None = None
    seed: int | None = None
    opening_plies: int | None = None
    openings: str | Path | None = None
    memory: int | None = None
    startup: float | None = None
    restart: bool | None = None

    def __post_init__(self) -> None:
        for option in fields(self):
            value, kind = getattr(self, option.name), _KINDS.get(option.name, (int,))
            if value is not None and type(value) not in kind:
                shown = one_line(repr(value), 60)
                raise InputError(f"{option.name} must be of type {kind[0].__name__}: {shown}.")
        for name, (lowest, highest) in _RANGES.items():
            if (value := getattr(self, name)) is not None and not lowest <= value <= highest:
                raise InputError(f"{_flag(name)} must be from {lowest} to {highest}, not {value}.")
        for flag, games in (("--games", self.games), ("--max-games", self.max_games)):
            if games and games % 2:
                raise InputError(
                    f"{flag} must be even, because each opening is played twice with the colours "
                    f"swapped: try {games + 1}."
                )
        if self.openings is not None and self.opening_plies is not None:
            raise InputError("--openings and --opening-plies both choose the openings: give one.")
        if self.format is not None:
            object.__setattr__(self, "format", _format_named(self.format))
        self._chosen()

    def _chosen(self) -> dict[str, Any]:
        try:
            width, height = (None, None) if self.size is None else parse_size(self.size)
        except ValueError as error:
            raise InputError(sentence(str(error))) from None
        chosen = {
            "time": None if self.time is None else TimeControl.parse(self.time),
            "width": width,
            "height": height,
            "seed": self.seed,
            "opening_plies": self.opening_plies,
            "memory_mb": self.memory,
            "startup_seconds": self.startup,
            "restart": self.restart,
        }
        return {name: value for name, value in chosen.items() if value is not None}

    def new_settings(self) -> Settings:
        defaults = Settings(TimeControl.parse(DEFAULT_TIME), seed=secrets.randbelow(10**9))
        settings = replace(defaults, **self._chosen())
        cells = settings.width * settings.height
        if self.openings is not None:
            return replace(settings, opening_plies=0)
        if self.opening_plies is None:
            return replace(settings, opening_plies=min(DEFAULT_OPENING_PLIES, cells // 8))
        if self.opening_plies > cells * 5 // 8:
            raise InputError(
                f"An opening of {self.opening_plies} moves leaves no game on a board of {cells} "
                f"cells: make --opening-plies at most {cells * 5 // 8}."
            )
        return settings

    def check_fit(self, kind: str) -> None:
        """Refuses the options that a tournament of this format has no use for."""
        if self.format not in (None, kind):
            raise InputError(f"arena {kind} has no --format: leave it out, or use arena run.")
        if kind == ADAPTIVE and self.games:
            raise InputError("An adaptive tournament has no --games per pairing: use --max-games.")
        for name in ("max_games", "precision"):
            if kind != ADAPTIVE and getattr(self, name):
                raise InputError(f"{_flag(name)} needs --format adaptive; {kind} takes --games.")

    def book(self, settings: Settings, say: Callable[[str], None]) -> tuple[str, ...]:
        from arena.tournament.book import read_book

        return () if self.openings is None else read_book(Path(self.openings), settings, say)

    def new_tournament(
        self, name: str, kind: str, entrants: list[BotVersion], book: tuple[str, ...]
    ) -> Tournament:
        games = 0 if kind == ADAPTIVE else self.games or DEFAULT_GAMES
        plan = name, _field(entrants), self.new_settings(), games, kind, now()
        return self._budgeted(Tournament(*plan, parameters=Parameters(book=book)))

    def _budgeted(self, tournament: Tournament) -> Tournament:
        if tournament.format != ADAPTIVE:
            return tournament
        had, bots = tournament.parameters, len(tournament.entrants)
        precision, budget = self.precision or had.precision, self.max_games or had.max_games
        if not budget or (precision != had.precision and not self.max_games):
            budget = max(budget or 0, min(usual_budget(bots, precision), _RANGES["max_games"][1]))
        if budget < 2 * bots:
            raise InputError(f"To rank {bots} bots, make --max-games at least {2 * bots}.")
        return replace(tournament, parameters=replace(had, max_games=budget, precision=precision))

    def contradiction(self, stored: Tournament) -> str:
        """The first option that the stored tournament has otherwise, as a clause; or nothing."""
        had, asked = stored.settings.to_json(), replace(stored.settings, **self._chosen()).to_json()
        if self.format not in (None, stored.format):
            return f"with --format {stored.format}, not {self.format}"
        if stored.parameters.book and self.opening_plies is not None:
            return "with --openings, not --opening-plies"
        for name in had:
            if had[name] != asked[name]:
                if name == "restart":
                    return f"{'with' if had[name] else 'without'} --restart"
                return f"with {_flag(name)} {had[name]}, not {asked[name]}"
        if self.games and self.games < stored.games_per_pairing:
            return f"with --games {stored.games_per_pairing}, which can be raised but not lowered"
        own = stored.parameters
        if self.max_games and self.max_games < (own.max_games or 0):
            return f"with --max-games {own.max_games}, which can be raised but not lowered"
        if self.openings is not None and not own.book:
            return "without --openings"
        # The openings are stored, so their file may have gone since.
        is_there = self.openings is not None and os.path.exists(self.openings)
        if is_there and self.book(stored.settings, lambda notice: None) != own.book:
            return "with other --openings than that file now has"
        return ""

    def check_against(self, stored: Tournament) -> None:
        if clause := self.contradiction(stored):
            raise InputError(
                f"The tournament '{stored.name}' was set up {clause}: leave the option out to go "
                "on with it, or choose a new name."
            )
        self.check_fit(stored.format)

    def extended(self, stored: Tournament, named: list[BotVersion]) -> Tournament:
        """The stored tournament, with any late entrants and further games."""
        staying = [bot for bot in stored.entrants if bot.label in stored.remaining]
        if named and (left_out := [bot for bot in staying if bot not in named]):
            raise InputError(
                f"The tournament '{stored.name}' has {left_out[0].label} in it: name all of its "
                f"bots ({' '.join(stored.remaining)}) and any new ones, name none to go on with "
                "it, or choose a new name."
            )
        entrants = [*stored.entrants, *(bot for bot in named if bot not in stored.entrants)]
        games = self.games or stored.games_per_pairing
        grown = self._budgeted(replace(stored, entrants=_field(entrants), games_per_pairing=games))
        is_spent = (stored.stopped_at or 0) >= (grown.parameters.max_games or math.inf)
        if is_spent and grown.entrants != stored.entrants:
            raise InputError(
                f"'{stored.name}' has played all of its {stored.stopped_at:,} games: raise "
                "--max-games to admit a late entrant."
            )
        return stored if grown == stored else replace(grown, stopped_at=None)


def _format_named(text: str) -> str:
    letters = "".join(filter(str.isalpha, text.lower()))
    for name in RATED_FORMATS:
        if letters == name.replace("-", ""):
            return name
    raise InputError(
        f"{quoted(text)} is not one of the formats {', '.join(RATED_FORMATS)}."
        + did_you_mean(text, RATED_FORMATS)
    )


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _field(entrants: list[BotVersion]) -> tuple[BotVersion, ...]:
    if len(entrants) > MAX_ENTRANTS:
        raise InputError(f"A tournament takes at most {MAX_ENTRANTS} bots: name fewer.")
    return tuple(entrants)
