"""A report's pages and tables by file name. The static site writes them all; the live one, any."""

import io
from collections.abc import Mapping
from typing import Any, Protocol

import pandas as pd

from arena.exchange.spreadsheet import write_csv
from arena.report.bot.page import BotPage
from arena.report.dossier import Dossier, Standing
from arena.report.folder import INDEX
from arena.report.templates import environment
from arena.report.tournament.page import TournamentPage

GAME_PAGES = ("games.html", "replay.html")  # Their scripts fetch what they show.


class Page(Protocol):
    """It works nothing out until it is asked."""

    template: str
    tables: tuple[str, ...]  # Each is an attribute that holds a DataFrame.


def render(standing: Standing, template: str, frame: Mapping[str, Any], **more: Any) -> str:
    return environment().get_template(template).render({**standing.context, **frame, **more})


class Files:
    """`frame` is what the live site adds to a template."""

    def __init__(self, dossier: Dossier) -> None:
        self._standing = standing = dossier.standing
        self._pages: dict[str, Page] = {
            **{name: BotPage(dossier, bot) for bot, name in standing.bot_pages.items()},
            INDEX: TournamentPage(dossier),
        }
        self._tables = {
            _table_file(name, table): (name, table)
            for name, page in self._pages.items()
            for table in page.tables
        }
        self.names = [*self._pages, *self._tables]

    def text(self, name: str, frame: Mapping[str, Any]) -> str:
        if name in self._tables:
            page, table = self._tables[name]
            return _csv(getattr(self._pages[page], table))
        view = self._pages[name]
        csv = {table: _table_file(name, table) for table in view.tables}
        return render(self._standing, view.template, frame, page=name, view=view, csv=csv)


def _table_file(page: str, table: str) -> str:
    stem = "" if page == INDEX else page.removesuffix("html")
    return f"tables/{stem}{table}.csv"


def _csv(table: pd.DataFrame) -> str:
    out = io.StringIO()
    write_csv(out, list(table.columns), table.itertuples(index=False))
    return out.getvalue()
