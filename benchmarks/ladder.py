"""How strong the house bots are, and what their games show about Alternator, as Markdown.

Run it again with the same home to go on after an interruption, or to print the tables again.
"""

import argparse
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import pandas as pd

from arena import Arena
from arena.rating import rate
from arena.resources import BOTS

RUNGS = ("random", "greedy", "alphabeta", "mcts", "champion")
CLOCK, FAST_CLOCK = "1+0.02", "0.4+0.002"
OPENING_PLIES, OPENING_LENGTHS = 4, (0, 2, 4, 6, 8)
CHAMPION_GAMES, RUNG_GAMES, OPENING_GAMES = 200, 20, 200
MIRROR_GAMES = {"random": 400, "greedy": 400, "alphabeta": 20, "mcts": 20, "champion": 20}
POINTS_FOR_BLACK = {"black": 1.0, "draw": 0.5, "white": 0.0}


@dataclass(frozen=True, slots=True)
class Ladder:
    arena: Arena
    workers: int
    share: float

    def play(
        self, first: str, second: str, games: int, clock: str = CLOCK, plies: int = OPENING_PLIES
    ) -> pd.DataFrame:
        """The games, in which the bots are called `first` and `second`: one may play itself."""
        name = f"{first}-{second}-{plies}-{'slow' if clock == CLOCK else 'fast'}"
        print(f"Playing {name}", file=sys.stderr)
        seats = {f"{first}-a": "first", f"{second}-b": "second"}
        for bot, entrant in zip((first, second), seats, strict=True):
            self.arena.submit(BOTS / "house" / bot, name=entrant, trial=False)
        wanted = 2 * max(2, round(games * self.share / 2))
        self.arena.run(
            name,
            list(seats),
            games=wanted,
            time=clock,
            opening_plies=plies,
            seed=1,
            workers=self.workers,
        )
        played = pd.DataFrame(self.arena.games(name)).replace({"black": seats, "white": seats})
        return played[played["result"] != "void"]


def time_losses(games: pd.DataFrame, seat: str) -> int:
    late = games[games["reason"] == "timeout"]
    return int((late["white"].where(late["result"] == "black", late["black"]) == seat).sum())


def strength(games: pd.DataFrame) -> dict[str, object]:
    table = rate(games[["black", "white", "result", "reason"]]).set_index("bot")
    first = table.loc["first"].to_dict()
    # The two ratings are opposites, so their difference is twice either.
    elo, low, high = (2 * first[key] for key in ("elo", "elo_low", "elo_high"))
    return {
        "won-drawn-lost": "-".join(str(int(first[key])) for key in ("wins", "draws", "losses")),
        "score": f"{first['score']:.1%}",
        "Elo (95%)": f"{elo:+.0f} ({low:+.0f} to {high:+.0f})",
        "time losses": f"{time_losses(games, 'first')}, {time_losses(games, 'second')}",
    }


def character(games: pd.DataFrame) -> dict[str, object]:
    points = games["result"].map(POINTS_FOR_BLACK)
    # The two games of an opening are not independent, so the interval is over pairs.
    pairs = points.groupby(games["opening_number"]).mean()
    margin = 1.96 * pairs.std() / len(pairs) ** 0.5
    return {
        "games": len(games),
        "Black's score (95%)": f"{points.mean():.1%} ± {margin:.1%}",
        "draws": f"{(games['result'] == 'draw').mean():.1%}",
        "moves": f"{games['moves'].map(len).mean():.1f}",
        "time losses": int((games["reason"] == "timeout").sum()),
    }


def variety(games: pd.DataFrame) -> dict[str, object]:
    pairs = games["result"].map(POINTS_FOR_BLACK).groupby(games["opening_number"]).sum()
    return {
        "pairs that one colour wins twice": f"{pairs.isin((0, 2)).mean():.1%}",
        "repeated games": f"{games['moves'].map(' '.join).duplicated().mean():.1%}",
    }


def print_table(title: str, rows: Sequence[dict[str, object]]) -> None:
    def line(cells: Iterable[object]) -> str:
        return f"| {' | '.join(map(str, cells))} |"

    head = [f"## {title}", "", line(rows[0]), line("---" for _ in rows[0])]
    print(*head, *(line(row.values()) for row in rows), "", sep="\n", flush=True)


def measure(ladder: Ladder) -> None:
    *lower, top = RUNGS
    matches = [(top, bot, CHAMPION_GAMES) for bot in reversed(lower)]
    matches += [(upper, bot, RUNG_GAMES) for upper, bot in pairwise(reversed(lower))]
    print_table(
        f"The ladder at {CLOCK}",
        [
            {"bot": bot, "opponent": opponent} | strength(ladder.play(bot, opponent, games))
            for bot, opponent, games in matches
        ],
    )
    print_table(
        f"Each bot against itself at {CLOCK}",
        [{"bot": bot} | character(ladder.play(bot, bot, MIRROR_GAMES[bot])) for bot in RUNGS],
    )
    rows = []
    for plies in OPENING_LENGTHS:
        games = ladder.play(top, top, OPENING_GAMES, FAST_CLOCK, plies)
        rows.append({"opening moves": plies} | character(games) | variety(games))
    print_table(f"Opening lengths: {top} against itself at {FAST_CLOCK}", rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path, help="the folder that keeps the games")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--share", type=float, default=1.0, help="play this share of the games")
    options = parser.parse_args()
    with Arena(options.home) as arena:
        measure(Ladder(arena, options.workers, options.share))


if __name__ == "__main__":
    main()
