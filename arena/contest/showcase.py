"""The pages and tables that everyone is shown alike, each made from as little reading as it can."""

import time
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any

import msgspec

from arena.api.home import Home
from arena.api.reporting import standing_of, versions_of
from arena.api.results import leaderboard, table_of
from arena.contest.hosted import tournament_named
from arena.contest.public_results import every_progress, games_of, public_progress
from arena.model import NotFoundError
from arena.rating.remarks import remarks
from arena.report.dossier import Dossier, Standing
from arena.report.facts import Gatherer
from arena.report.files import GAME_PAGES, Files, render
from arena.report.templates import environment
from arena.store.search import Filter

_REST = 4  # Ratings serve other pages for this many times as long as they took.
_TOURNAMENTS_KEPT = 12
_LATEST_GAMES, _LATEST_TOURNAMENTS = 8, 4
Frame = dict[str, Any]


@dataclass(slots=True)
class _Known:
    stamp: object = None
    standing: Standing | None = None
    files: Files | None = None
    gatherer: Gatherer = field(default_factory=Gatherer)
    analyses_read: int = 0
    checked: float = float("-inf")
    cost: float = 0.0


class Showcase:
    """For one thread. `cost` is the CPU time of the ratings behind its last answer."""

    def __init__(self, home: Home) -> None:
        self._home, self.cost = home, 0.0
        self._known: OrderedDict[str, _Known] = OrderedDict()

    def _about(self, name: str) -> tuple[_Known, Standing]:
        home, known = self._home, self._known.pop(name, _Known())
        if time.monotonic() - known.checked >= _REST * known.cost:
            started = time.thread_time()
            with home.store.database.snapshot():
                tournament = tournament_named(home.store, name)
                progress = public_progress(home, tournament)
                stamp = tournament, progress, home.store.contest.rules().disqualified
                if stamp != known.stamp:
                    known.standing = standing_of(home, tournament, progress["state"])
                    known.stamp, known.files = stamp, None
            known.checked, known.cost = time.monotonic(), time.thread_time() - started
        self._known[name], self.cost = known, known.cost
        if len(self._known) > _TOURNAMENTS_KEPT:
            self._known.popitem(last=False)
        assert known.standing
        return known, known.standing

    def _files(self, known: _Known, standing: Standing) -> Files:
        """Reads only the games that have been played or analysed since it last looked."""
        home, tournament = self._home, standing.tournament
        store, name = home.store, tournament.name
        analysed, known.analyses_read = store.analyses.since(name, known.analyses_read)
        if analysed or not known.files:
            played = store.search.numbers(name, Filter(), 0, -1, newest_first=False)
            unread = (set(played) - known.gatherer.numbers).union(analysed)
            for game in store.games.numbered(tournament, unread):
                known.gatherer.add(game)
            facts = known.gatherer.facts(tournament)
            known.files = Files(Dossier(standing, facts, versions_of(home, tournament)))
        return known.files

    def report_file(self, name: str, file: str, frame: Frame) -> bytes:
        known, standing = self._about(name)
        if file in GAME_PAGES:
            return render(standing, file, frame, page=file).encode()
        if file not in (files := self._files(known, standing)).names:
            raise NotFoundError("This tournament has no such page. A bot may have a newer version.")
        return files.text(file, frame).encode(errors="replace")

    def ladder_page(self, name: str, frame: Frame) -> bytes:
        home, (_, standing) = self._home, self._about(name)
        ladder = tournament_named(home.store, name)
        latest = games_of(home, ladder, Filter(), 0, _LATEST_GAMES, newest_first=True)
        others = every_progress(home, rated_only=_LATEST_TOURNAMENTS)
        return render(standing, "site/ladder.html", frame, latest=latest, others=others).encode()

    def tournaments_page(self, frame: Frame) -> bytes:
        self.cost, template = 0.0, environment().get_template("site/tournaments.html")
        return template.render(frame, tournaments=every_progress(self._home)).encode()

    def table(self, name: str, table: str, every_version: bool) -> tuple[list[bytes], list[str]]:
        """Each row as JSON, and the remarks."""
        _, standing = self._about(name)
        if every_version:
            frame = leaderboard(self._home, standing.tournament, table=table, every_version=True)
        else:
            frame = table_of(standing.ratings, table, standing.entrants)
        if table == "misfits":
            frame.attrs.update(misfits=[], misfit_count=0)  # They are its rows.
        return list(map(msgspec.json.encode, frame.to_dict("records"))), remarks(frame)
