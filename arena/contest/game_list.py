"""A filtered list of games as CSV, with the columns that a static report's list gives too."""

import io

from arena.exchange.spreadsheet import write_csv
from arena.model import Tournament
from arena.store import Store, game_id
from arena.store.search import Filter

_COLUMNS = ("id", "black", "white", "black_score", "white_score", "result", "reason", "plies")


def games_csv(store: Store, tournament: Tournament, wanted: Filter, *, newest_first: bool) -> str:
    name, labels, out = tournament.name, tournament.labels, io.StringIO()
    found = store.search.outlines(name, wanted, newest_first=newest_first)
    rows = (
        (game_id(name, number), labels[black], labels[white], *rest)
        for number, black, white, *rest in found
        if max(black, white) < len(labels)  # Or else it joined after `tournament` was read.
    )
    write_csv(out, _COLUMNS, rows)
    return out.getvalue()
