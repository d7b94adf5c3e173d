"""The `Arena` object. Heavy parts are imported where they are used, so small commands are quick."""

import dataclasses
import itertools
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self, TextIO

from arena.api.home import Home
from arena.api.options import Options
from arena.model import Game, InputError
from arena.model.analysis import DEFAULT_NODES
from arena.model.hypotheses import Hypotheses
from arena.model.text import quoted
from arena.store import split_game_id

if TYPE_CHECKING:
    import pandas as pd

AnyPath = str | os.PathLike[str]


def _word(bot: AnyPath) -> str:
    return bot if isinstance(bot, str) else str(Path(bot).absolute())


def _with_logs(game: Game) -> dict[str, Any]:
    logs = {"black_log": game.record.black_log, "white_log": game.record.white_log}
    return game.to_json() | {key: list(map(dataclasses.asdict, log)) for key, log in logs.items()}


class Arena:
    """An arena's home. `say` gets the notices that the command line prints.

    Methods return what the command of the same name prints with --json, but for tables, which
    are DataFrames. They raise `ArenaError` with a sentence for a person.
    """

    def __init__(
        self, home: AnyPath | None = None, *, say: Callable[[str], None] | None = None
    ) -> None:
        self._home = Home(home, say)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._home.store.database.close()

    @property
    def home(self) -> Path:
        return self._home.path

    def submit(
        self,
        path: AnyPath,
        *,
        name: str | None = None,
        note: str = "",
        args: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
        trial: bool = True,
        kit_dependencies_only: bool = False,
    ) -> dict[str, Any]:
        from arena.api.roster import Roster

        bot = Roster(self._home).submit(
            Path(path),
            name=name,
            note=note,
            args=args,
            env=env,
            trial=trial,
            kit_dependencies_only=kit_dependencies_only,
        )
        return bot.to_json()

    def bots(self) -> list[dict[str, Any]]:
        """Every stored version. A house bot is stored when it is first used."""
        return [bot.to_json() for bot in self._home.store.bots.all()]

    def run(
        self,
        tournament: AnyPath,
        bots: Sequence[AnyPath] = (),
        *,
        workers: int | None = None,
        redis: str | None = None,
        dry_run: bool = False,
        progress: Callable[[int, int], None] | None = None,
        **options: Any,
    ) -> dict[str, Any]:
        """`tournament` is a name or a TOML file. `options` are those of `arena run`."""
        from arena.api.running import Execution, run_tournament
        from arena.api.tournament_file import is_tournament_file, run_file

        if isinstance(bots, str):
            raise InputError(f"Name the bots in a list, as in {bots.split()}.")
        how = Execution(workers=workers, redis=redis, dry_run=dry_run, progress=progress)
        words = [_word(bot) for bot in bots]
        if not isinstance(tournament, str) or is_tournament_file(tournament):
            return run_file(self._home, Path(tournament), words, Options(**options), how)
        return run_tournament(self._home, tournament, words, Options(**options), how)

    def match(
        self,
        first: AnyPath,
        second: AnyPath,
        *,
        workers: int | None = None,
        redis: str | None = None,
        dry_run: bool = False,
        progress: Callable[[int, int], None] | None = None,
        **options: Any,
    ) -> dict[str, Any]:
        """A head-to-head, as `first` sees it. `options` are those of `run`."""
        from arena.api.matches import run_match
        from arena.api.running import Execution

        how = Execution(workers=workers, redis=redis, dry_run=dry_run, progress=progress)
        return run_match(self._home, (_word(first), _word(second)), Options(**options), how)

    def sprt(
        self,
        new: AnyPath | None = None,
        old: AnyPath | None = None,
        *,
        pairs: Sequence[int] | None = None,
        workers: int | None = None,
        redis: str | None = None,
        dry_run: bool = False,
        progress: Callable[[int, int], None] | None = None,
        on_llr: Callable[[float], None] | None = None,
        **options: Any,
    ) -> dict[str, Any]:
        """Is `new` stronger? `options` are elo0, elo1, model, alpha, beta, and those of `run`."""
        from arena.api.running import Execution
        from arena.api.sequential import judge, run_sprt

        asked = [each.name for each in dataclasses.fields(Hypotheses) if each.name in options]
        test = Hypotheses(**{name: options.pop(name) for name in asked})
        if pairs is not None and new is None and old is None:
            return judge(pairs, test)
        if pairs is not None or new is None or old is None:
            raise InputError("Name the new bot and the old one, or else give --pairs A,B,C,D,E.")
        how = Execution(workers=workers, redis=redis, dry_run=dry_run, progress=progress)
        return run_sprt(self._home, (_word(new), _word(old)), test, Options(**options), how, on_llr)

    def tournaments(self) -> list[dict[str, Any]]:
        from arena.api.summary import summary

        names = self._home.store.tournaments.names()
        return [summary(self._home, self._home.tournament(name)) for name in names]

    def leaderboard(self, tournament: str | None = None, **options: Any) -> "pd.DataFrame":
        """`options` are table, anchor (as in {"oak": 1500}), all, every_version and prior."""
        from arena.api.results import leaderboard

        return leaderboard(self._home, self._home.tournament(tournament), **options)

    def results(self, tournament: str | None = None) -> "pd.DataFrame":
        """A row for each game that counts, as the functions of `arena.rating` take them."""
        from arena.api.results import games_to_rate

        return games_to_rate(self._home, self._home.tournament(tournament))

    def withdraw(
        self,
        bot: str,
        tournament: str | None = None,
        *,
        disqualify: bool = False,
        reason: str = "",
        undo: bool = False,
    ) -> dict[str, Any]:
        from arena.api.withdrawing import withdraw

        return withdraw(
            self._home, bot, tournament, disqualify=disqualify, reason=reason, undo=undo
        )

    def games(self, tournament: str | None = None) -> Iterator[dict[str, Any]]:
        played = self._home.store.games.played(self._home.tournament(tournament))
        return (game.to_json() for game in played)

    def positions(self, tournament: str | None = None) -> Iterator[dict[str, Any]]:
        """Training data: the rows of `arena export --positions`, one at a time."""
        from arena.api.exchange import position_rows

        return position_rows(self._home, self._home.tournament(tournament))

    def export(
        self,
        tournament: str | None = None,
        *,
        out: AnyPath | TextIO,
        format: str | None = None,
        positions: bool = False,
        by_author: bool = False,
    ) -> int:
        """Returns the number of rows. A file is replaced only by a complete one."""
        from arena.api.exchange import export

        target = Path(out) if isinstance(out, str | os.PathLike) else out
        found = self._home.tournament(tournament)
        return export(self._home, found, target, format, positions, by_author)

    def grades(self, tournament: str | None = None) -> list[dict[str, Any]]:
        """The rows of `arena export --by-author`: one for each student."""
        from arena.api.grades import grades

        return grades(self._home, self._home.tournament(tournament)).rows

    def sources(self, tournament: str | None = None, *, out: AnyPath) -> int:
        """Writes a folder for each student into `out`, and returns how many there are."""
        from arena.api.sources import write_sources

        return write_sources(self._home, self._home.tournament(tournament), Path(out))

    def backup(self, file: AnyPath | None = None) -> dict[str, Any]:
        from arena.api.backups import backup

        return backup(self._home, Path(file) if file else None)

    def restore(self, file: AnyPath) -> dict[str, Any]:
        """Into this arena's home, which must be new or empty."""
        from arena.api.backups import restore

        return restore(self._home, Path(file))

    def rate(
        self,
        file: AnyPath | BinaryIO,
        *,
        prior: float | None = None,
        anchor: Mapping[str, float] | None = None,
    ) -> "pd.DataFrame":
        """The Elo table of results in CSV, JSON or PGN. The home is neither read nor made."""
        from arena.api.exchange import rate_file

        source = Path(file) if isinstance(file, str | os.PathLike) else file
        return rate_file(source, prior, anchor or {}, self._home.say)

    def game(self, game_id: str) -> dict[str, Any]:
        """One game, with what its bots printed, and its `analysis` if it has one."""
        game = self._game(game_id)
        if not game.analysis:
            return _with_logs(game)
        found = game.analysis.to_json(game.record.moves, len(game.plan.opening))
        return _with_logs(game) | {"analysis": found}

    def analyse(
        self,
        tournament: str | None = None,
        *,
        bot: str | None = None,
        game: str | None = None,
        nodes: int = DEFAULT_NODES,
        workers: int | None = None,
        redis: str | None = None,
        dry_run: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> dict[str, Any]:
        """Solves each game backwards for `nodes`, and stores what should have been played."""
        from arena.api.analysing import analyse
        from arena.api.running import Execution

        one = self._game(game) if game is not None else None
        if one and tournament not in (None, one.tournament):
            raise InputError(f"{one.plan.id} is a game of '{one.tournament}': name the game alone.")
        found = self._home.tournament(one.tournament if one else tournament)
        how = Execution(workers=workers, redis=redis, dry_run=dry_run, progress=progress)
        return analyse(self._home, found, bot, one, nodes, how)

    def replay(self, game_id: str, **options: Any) -> dict[str, Any]:
        """Plays a game again, and stores nothing. `options` are those of `arena replay`."""
        from arena.api.replaying import Rerun, replay

        stored = self._game(game_id)
        again = replay(self._home, stored, Rerun(**options))
        moves = enumerate(itertools.zip_longest(stored.record.moves, again.record.moves), 1)
        differs_at = next((number for number, (old, new) in moves if old != new), None)
        return _with_logs(again) | {"differs_at": differs_at}

    def _game(self, game_id: str) -> Game:
        if parts := split_game_id(game_id):
            tournament = self._home.tournament(parts[0])
            if game := self._home.store.games.with_logs(tournament, parts[1]):
                return game
        raise InputError(
            f"There is no played game {quoted(game_id)}: arena games TOURNAMENT lists their ids."
        )

    def verify(self, tournament: str | None = None) -> dict[str, Any]:
        """Replays the stored games; all of them by default. What is wrong is in `problems`."""
        from arena.tournament.audit import audit

        if tournament is not None:
            self._home.tournament_name(tournament)
        elif not self._home.store.database.exists():
            raise InputError(f"There is no arena home in {self.home}: name one with --home.")
        return dataclasses.asdict(audit(self._home.store, tournament))

    def report(
        self, tournament: str | None = None, *, out: AnyPath | None = None, pseudonyms: bool = False
    ) -> Path:
        """Writes the static site, and returns the path of its index.html."""
        from arena.api.reporting import report

        found = self._home.tournament(tournament)
        return report(self._home, found, Path(out) if out else None, pseudonyms=pseudonyms)
