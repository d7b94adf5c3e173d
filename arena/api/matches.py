"""A head-to-head between two bots, submitted or not. It stays off the leaderboard."""

import itertools
from typing import Any

from arena.api.home import Home
from arena.api.options import Options
from arena.api.roster import Roster
from arena.api.running import Execution, check_execution, play
from arena.api.summary import summary
from arena.model import BotVersion, Game, Result, Tournament
from arena.model.hypotheses import Hypotheses
from arena.model.tournaments import MATCH


def entrants_for(home: Home, words: tuple[str, str], options: Options) -> list[BotVersion]:
    roster = Roster(home, options.new_settings())
    roster.check_known(words)
    return [roster.find(word, draft=True) for word in words]


def new_match(home: Home, kind: str, bots: list[BotVersion], options: Options) -> Tournament:
    taken = set(home.store.tournaments.names())
    name = next(name for n in itertools.count(1) if (name := f"{kind}{n}") not in taken)
    return options.new_tournament(name, kind, bots, options.book(options.new_settings(), home.say))


def earlier(
    home: Home, kind: str, bots: list[BotVersion], options: Options, test: Hypotheses | None = None
) -> Tournament | None:
    """The match that this command goes on with: one left unfinished, or one with its seed."""
    for name in reversed(home.store.tournaments.names(kind)):
        if home.store.hosted.order(name):  # The server's own, such as a challenge.
            continue
        stored = home.tournament(name)
        is_same = list(stored.entrants) == bots and stored.parameters.hypotheses == test
        if is_same and not options.contradiction(stored):
            progress = summary(home, stored)
            if progress["played"] < progress["games"] or options.seed is not None:
                return stored
    return None


def run_match(
    home: Home, words: tuple[str, str], options: Options, execution: Execution
) -> dict[str, Any]:
    result = play_match(home, words, options, execution)
    return result if execution.dry_run else with_replay(home, result)


def play_match(
    home: Home, words: tuple[str, str], options: Options, execution: Execution
) -> dict[str, Any]:
    """Without its report, which takes longer than a short match's games."""
    options.check_fit(MATCH)
    workers = check_execution(home, execution)
    bots = entrants_for(home, words, options)
    if stored := earlier(home, MATCH, bots, options):
        match = options.extended(stored, [])
    else:
        match = new_match(home, MATCH, bots, options)
    outcome = play(home, match, stored, workers, execution)
    return outcome if execution.dry_run else outcome | head_to_head(home, match)


def _lead(game: Game) -> tuple[bool, bool, int]:
    """Least for the game that the first bot's author most wants to see."""
    is_black, record = game.plan.black == 0, game.record
    lost = record.result is (Result.WHITE if is_black else Result.BLACK)
    margin = record.black_score - record.white_score
    return not lost, not record.reason.is_forfeit, margin if is_black else -margin


def head_to_head(home: Home, match: Tournament) -> dict[str, Any]:
    """The result as the first bot sees it, and its worst game."""
    from arena.api.results import results_frame
    from arena.rating import rate
    from arena.rating.pairs import match_elo, pair_counts, pair_points

    results, first = results_frame(home, match), match.labels[0]
    rows = rate(results, bots=match.labels).set_index("bot").to_dict("index")
    pairs = pair_counts(pair_points(results, first))
    worst = min(home.store.games.played(match), key=_lead, default=None)
    return {
        **{key: rows[first][key] for key in ("wins", "draws", "losses", "score")},
        "forfeits": [rows[label]["forfeits"] for label in match.labels],
        "pairs": pairs,
        **match_elo(pairs),
        "game": worst and worst.plan.id,
    }


def with_replay(home: Home, result: dict[str, Any]) -> dict[str, Any]:
    """Writes the match's report, and adds the address of its worst game there."""
    from arena.api.reporting import report
    from arena.report import replay_link

    site, game = report(home, home.tournament(result["name"]), None).parent, result["game"]
    return result | {"replay": game and f"{site.as_uri()}/{replay_link(game)}"}
