"""From a name, some bots and options to a tournament that has been played."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from arena.api.home import Home
from arena.api.options import Options
from arena.api.roster import Roster
from arena.api.summary import summary
from arena.model import ArenaError, BotVersion, InputError, Pairing, Tournament
from arena.model.text import check_name, counted, duration
from arena.model.tournaments import HEAD_TO_HEAD, LADDER, ROUND_ROBIN
from arena.pool.connection import connect
from arena.pool.crew import crew_size, sandbox_warning
from arena.pool.remotes import require_gateway
from arena.tournament.course import course_so_far
from arena.tournament.director import direct
from arena.tournament.formats import games_wanted, pairs_wanted
from arena.tournament.formats.evidence import Evidence
from arena.tournament.pace import Pace


@dataclass(frozen=True, slots=True, kw_only=True)
class Execution:
    """How to play, as opposed to what: none of it is stored."""

    workers: int | None = None
    redis: str | None = None
    dry_run: bool = False
    progress: Callable[[int, int], None] | None = None
    watch: Callable[[Evidence], None] | None = None  # Of a format that may stop early.


def run_tournament(
    home: Home, name: str, bots: Sequence[str], options: Options, execution: Execution
) -> dict[str, Any]:
    check_name(name, "tournament")
    workers = check_execution(home, execution)
    stored = home.store.tournaments.get(name)
    if stored and stored.format in HEAD_TO_HEAD:
        raise InputError(f"'{name}' is taken by arena {stored.format}: choose another name.")
    if stored and stored.format == LADDER:
        raise InputError(
            f"'{name}' is a ladder, which arena serve plays and every submitted bot joins: "
            "start the server, or choose another name."
        )
    if stored:
        options.check_against(stored)
    roster = Roster(home, stored.settings if stored else options.new_settings())
    if not stored and len(bots) == 1 and roster.knows(name):
        raise InputError(
            f"'{name}' is a bot, and the tournament's name comes first: arena run NAME BOT BOT."
        )
    roster.check_known(bots)
    if stored:
        tournament = options.extended(stored, _named(roster, bots, stored))
        _mention_absentees(home, roster, tournament)
    else:
        kind = options.format or ROUND_ROBIN
        options.check_fit(kind)
        book = options.book(options.new_settings(), home.say)
        tournament = options.new_tournament(name, kind, _first_field(roster, bots), book)
    outcome = play(home, tournament, stored, workers, execution)
    if tournament.parameters.precision and not execution.dry_run:
        _mention_precision(home, tournament, tournament.parameters.precision)
    return outcome


def _widest_margin(home: Home, tournament: Tournament) -> float:
    from arena.api.results import widest_margin  # Loads pandas.

    return widest_margin(home, tournament)


def _mention_precision(home: Home, tournament: Tournament, asked: float) -> None:
    margin = _widest_margin(home, tournament)
    if margin <= asked:
        home.say(f"Every rating is known to within {asked:g} Elo.")
    else:
        home.say(f"The widest interval is still ±{margin:.1f} Elo, not ±{asked:g}.")


def check_execution(home: Home, execution: Execution) -> int:
    """Returns how many workers to start here."""
    workers = crew_size(execution.workers, home.say_once)
    if not workers and not execution.redis:
        raise InputError("With --workers 0 nobody would play: add --redis URL for others to join.")
    if execution.redis and not execution.dry_run:
        connect(execution.redis).close()
    return workers


def play(
    home: Home, tournament: Tournament, stored: Tournament | None, workers: int, how: Execution
) -> dict[str, Any]:
    """`stored` is what the store held under this name when `tournament` was worked out."""
    tournaments, name = home.store.tournaments, tournament.name
    if not how.dry_run:
        staying = set(tournament.remaining)
        require_gateway(home.cache, (bot for bot in tournament.entrants if bot.label in staying))
        home.prepare()
    with contextlib.nullcontext() if how.dry_run else tournaments.directing(name):
        if tournaments.get(name) != stored:
            raise InputError(f"Another process has just changed '{name}': run the command again.")
        seconds = _announce(home, tournament, workers)
        if how.dry_run:
            return summary(home, tournament) | {"estimated_seconds": round(seconds, 1)}
        tournaments.save(tournament)
        if seconds:
            home.say_once(sandbox_warning() if workers else "")
            _direct(home, tournament, workers, how)
    outcome = summary(home, home.tournament(name))
    set_aside = sum(entry["games"] for entry in outcome["set_aside"])
    held_up = set_aside and tournament.may_stop_early  # The games after them are not planned yet.
    if (lost := outcome["games"] - outcome["played"] - set_aside) > 0 and not held_up:
        raise ArenaError(f"The store has lost {counted(lost, 'game')}: see arena verify {name}.")
    return outcome


def _direct(home: Home, tournament: Tournament, workers: int, how: Execution) -> None:
    def progress(played: int, total: int) -> None:
        if course and how.watch:
            how.watch(course.evidence)
        if how.progress:
            how.progress(played, total)

    store, margin = home.store, functools.partial(_widest_margin, home, tournament)
    course = course_so_far(store, tournament, margin) if tournament.may_stop_early else None
    direct(
        store,
        tournament,
        redis=how.redis,
        workers=workers,
        cache=home.cache,
        say=home.say,
        progress=progress,
        course=course,
    )


def _named(roster: Roster, words: Sequence[str], stored: Tournament | None) -> list[BotVersion]:
    explicit = {word.lower() for word in words}
    pinned = [bot for bot in stored.entrants if bot.label not in explicit] if stored else []
    bots: list[BotVersion] = []
    for word in words:
        if (bot := roster.find(word, pinned)) in bots:
            raise InputError(f"{bot.label} is named twice: name each bot once.")
        bots.append(bot)
    return bots


def _first_field(roster: Roster, words: Sequence[str]) -> list[BotVersion]:
    if len(words) == 1:
        raise InputError(
            "A tournament needs at least two bots: name an opponent too, such as the house bot "
            f"{'random' if words[0] == 'greedy' else 'greedy'}."
        )
    if words:
        return _named(roster, words, None)
    submitted = roster.latest_submitted()
    if not submitted:
        raise InputError(
            "No bot has been submitted: add one with arena submit PATH, or name house bots, "
            "as in arena run first random greedy."
        )
    return submitted if len(submitted) > 1 else submitted + roster.house_bots()


def _mention_absentees(home: Home, roster: Roster, tournament: Tournament) -> None:
    entered = {bot.name: bot for bot in tournament.entrants}
    for bot in roster.latest_submitted():
        if bot.name in entered and bot not in tournament.entrants:
            home.say(
                f"'{tournament.name}' keeps {entered[bot.name].label}. To play {bot.label}, "
                "run a tournament with a new name."
            )


def _pairs_left(home: Home, tournament: Tournament, share_played: float) -> dict[Pairing, int]:
    games, name, wanted = home.store.games, tournament.name, pairs_wanted(tournament)
    if tournament.may_stop_early:
        return {pairing: round(pairs * (1 - share_played)) for pairing, pairs in wanted.items()}
    planned = games.pairs_planned(name)
    left = {pairing: pairs - planned.get(pairing, 0) for pairing, pairs in wanted.items()}
    for pairing, _ in {(plan.pairing, plan.opening_number) for plan in games.unplayed(name)}:
        left[pairing] = left.get(pairing, 0) + 1
    return left


def _announce(home: Home, tournament: Tournament, workers: int) -> float:
    """Says what is left to play. Returns about how many seconds that takes; 0 for nothing."""
    games, name, settings = home.store.games, tournament.name, tournament.settings
    total, played = games_wanted(tournament), games.count_played(name)
    if played >= total:
        home.say(f"{name}: all {total:,} games have been played.")
        return 0.0
    seconds = Pace(tournament).seconds_for(_pairs_left(home, tournament, played / total), workers)
    amount = f"{total - played:,} of {total:,} games" if played else counted(total, "game")
    limit, about = (
        ("up to ", "All would take about") if tournament.may_stop_early else ("", "About")
    )
    home.say(
        f"{name}: {limit}{amount} to play among {len(tournament.remaining)} bots, "
        f"at {settings.time} on {settings.width}x{settings.height} with seed {settings.seed}. "
        f"{about} {duration(seconds)} on {counted(max(1, workers), 'worker')}."
    )
    return seconds
