"""Is the new bot stronger than the old? A match that stops when it knows."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any

from arena.api.home import Home
from arena.api.matches import earlier, entrants_for, head_to_head, new_match, with_replay
from arena.api.options import Options
from arena.api.running import Execution, check_execution, play
from arena.model import BotVersion, InputError
from arena.model.defaults import DEFAULT_SPRT_GAMES
from arena.model.hypotheses import Hypotheses
from arena.model.tournaments import SPRT
from arena.rating.pairs import match_elo
from arena.rating.sprt import bounds, log_likelihood_ratio, verdict
from arena.tournament.course import course_so_far
from arena.tournament.formats.evidence import Evidence
from arena.tournament.formats.sequential import PAIRING

_MOST_PAIRS = 10**9


def judge(pairs: Sequence[int], test: Hypotheses) -> dict[str, Any]:
    if len(pairs) != 5 or not all(0 <= n <= _MOST_PAIRS and n == int(n) for n in pairs):
        raise InputError(
            "--pairs takes five counts, up to a billion each: the pairs in which the new bot "
            "scored 0, 1/2, 1, 3/2 and 2 points, as in 30,4,110,6,50."
        )
    counts = [int(count) for count in pairs]
    llr, (lower, upper) = log_likelihood_ratio(counts, test), bounds(test)
    return {
        "verdict": verdict(llr, test),
        "llr": llr,
        "llr_lower": lower,
        "llr_upper": upper,
        **asdict(test),
        "pairs": counts,
        **match_elo(counts),
    }


def _plays_as(bot: BotVersion) -> tuple[object, ...]:
    return bot.bundle, bot.recipe, bot.args, bot.env


def run_sprt(
    home: Home,
    words: tuple[str, str],
    test: Hypotheses,
    options: Options,
    execution: Execution,
    on_llr: Callable[[float], None] | None,
) -> dict[str, Any]:
    if options.games and options.max_games not in (None, options.games):
        raise InputError("In a sequential test --games means --max-games: give only one.")
    options = replace(options, games=options.games or options.max_games, max_games=None)
    options.check_fit(SPRT)
    workers = check_execution(home, execution)
    bots = entrants_for(home, words, options)
    if _plays_as(bots[0]) == _plays_as(bots[1]):
        home.say(
            f"Warning: {bots[0].name} has the same files and arguments as {bots[1].label}, so "
            "there is no change to test. Save your change first, or name another version."
        )
    if stored := earlier(home, SPRT, bots, options, test):
        match = options.extended(stored, [])
    else:
        options = replace(options, games=options.games or DEFAULT_SPRT_GAMES)
        match = new_match(home, SPRT, bots, options)
        match = replace(match, parameters=replace(match.parameters, hypotheses=test))

    def watch(evidence: Evidence) -> None:
        if on_llr:
            on_llr(log_likelihood_ratio(evidence.pairings[PAIRING].scored, test))

    outcome = play(home, match, stored, workers, replace(execution, watch=watch))
    if execution.dry_run:
        return outcome
    counts = course_so_far(home.store, match).evidence.pairings[PAIRING]
    played = head_to_head(home, home.tournament(match.name))
    result = {
        **outcome,
        **judge(counts.scored, test),
        "pairs_ignored": counts.ignored,
        **{key: played[key] for key in ("forfeits", "game")},
    }
    return with_replay(home, result)
