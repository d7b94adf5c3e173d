"""The files of the static site."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import urlencode

import pandas as pd

from arena.model import Game
from arena.report.dossier import Dossier, Standing
from arena.report.facts import Gatherer
from arena.report.files import GAME_PAGES, Files, render
from arena.report.folder import INDEX, publish
from arena.report.replay.data import data_files
from arena.resources import REPORTS


def write_report(
    standing: Standing, games: Iterable[Game], versions: pd.DataFrame, out: Path
) -> Path:
    """Writes the site into `out`, replacing an older report there, and returns its first page.

    `games` is read once. A file that is not a report's is never touched: if one is in the way,
    this raises `InputError` and leaves the old report as it was.
    """
    publish(_files(standing, games, versions), out)
    return out / INDEX


def _files(
    standing: Standing, games: Iterable[Game], versions: pd.DataFrame
) -> Iterator[tuple[str, str]]:
    for path in sorted((REPORTS / "assets").iterdir()):
        if path.suffix in (".css", ".js"):
            yield f"assets/{path.name}", path.read_text(encoding="utf-8")
    gatherer = Gatherer()
    yield from data_files(standing.tournament, gatherer.passing(games))
    yield from ((name, render(standing, name, {}, page=name)) for name in GAME_PAGES)
    files = Files(Dossier(standing, gatherer.facts(standing.tournament), versions))
    yield from ((name, files.text(name, {})) for name in files.names)


def replay_link(game_id: str) -> str:
    """The address of a game's replay, relative to the report's folder."""
    return f"replay.html#{urlencode({'game': game_id})}"
