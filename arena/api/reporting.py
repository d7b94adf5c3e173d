"""From a stored tournament to its report."""

import zipfile
from pathlib import Path
from typing import IO

import pandas as pd

from arena.api.home import Home
from arena.api.pseudonyms import disguise_of, disguised_games
from arena.api.rated_field import assess_field, field_of, pooled
from arena.api.results import alike, games_to_rate, ratings_of
from arena.api.sequential import judge
from arena.api.summary import summary
from arena.model import Tournament
from arena.model.tournaments import HEAD_TO_HEAD, LADDER
from arena.rating.leaderboard import MAX_BOTS
from arena.report import write_report
from arena.report.disguise import Disguise
from arena.report.dossier import Standing
from arena.report.markdown import summary_of
from arena.report.verdict import Verdict
from arena.tournament.course import course_so_far
from arena.tournament.formats.sequential import PAIRING


def standing_of(home: Home, tournament: Tournament, state: str = "unfinished") -> Standing:
    results = games_to_rate(home, tournament)
    planned = summary(home, tournament)["games"]
    ratings = ratings_of(home, tournament, results)
    return Standing(tournament, ratings, results, planned, state, _verdict(home, tournament))


def _verdict(home: Home, match: Tournament, disguise: Disguise | None = None) -> Verdict | None:
    if not (test := match.parameters.hypotheses) or match.withdrawn:
        return None
    counts = course_so_far(home.store, match).evidence.pairings[PAIRING]
    bots = [disguise.labels[label] if disguise else label for label in match.labels]
    judged = judge(counts.scored, test) | {"bots": bots, "pairs_ignored": counts.ignored}
    return Verdict(summary(home, match) | judged)


def versions_of(home: Home, tournament: Tournament) -> pd.DataFrame:
    """From a ladder's own games; otherwise from all tournaments with the same settings."""
    if all(bot.version < 2 for bot in tournament.entrants):
        return pd.DataFrame()
    is_alone = tournament.format in (LADDER, *HEAD_TO_HEAD)
    others = [tournament] if is_alone else alike(home, tournament)
    fields = (field_of(home, each, games_to_rate(home, each), False) for each in others)
    field = pooled(list(fields), "")
    if len(field.bots) > MAX_BOTS:
        return pd.DataFrame()
    return assess_field(field, only_latest=False).table


def report(
    home: Home, tournament: Tournament, out: Path | None, *, pseudonyms: bool = False
) -> Path:
    if out is None:
        home.prepare()
        out = home.path / "reports" / (tournament.name + ".pseudonyms" * pseudonyms)
    disguise = disguise_of(home.store, tournament) if pseudonyms else None
    with home.store.database.snapshot():
        standing = _shown(home, tournament, disguise)
        if disguise:
            games, versions = disguised_games(home.store, tournament, disguise), pd.DataFrame()
        else:
            games, versions = home.store.games.played(tournament), versions_of(home, tournament)
        return write_report(standing, games, versions, out)


def zip_report(
    home: Home, tournament: Tournament, out: IO[bytes], scratch: Path, *, pseudonyms: bool
) -> None:
    report(home, tournament, scratch, pseudonyms=pseudonyms)
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(filter(Path.is_file, scratch.rglob("*"))):
            archive.write(path, path.relative_to(scratch))


def markdown(home: Home, tournament: Tournament, *, pseudonyms: bool) -> str:
    disguise = disguise_of(home.store, tournament) if pseudonyms else None
    with home.store.database.snapshot():
        return summary_of(_shown(home, tournament, disguise))


def _shown(home: Home, tournament: Tournament, disguise: Disguise | None) -> Standing:
    if not disguise:
        return standing_of(home, tournament)
    results = disguise.results(games_to_rate(home, tournament))
    ratings = ratings_of(home, disguise.tournament, results)
    planned, verdict = summary(home, tournament)["games"], _verdict(home, tournament, disguise)
    return Standing(disguise.tournament, ratings, results, planned, verdict=verdict)
