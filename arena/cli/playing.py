"""What the commands that play games share: their options, and how they tell of progress."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import click

from arena.cli.console import home_option, json_option, say
from arena.model import ArenaError, defaults
from arena.model.text import counted
from arena.model.tournaments import LADDER

_Command = TypeVar("_Command", bound=Callable[..., None])

workers_option = click.option(
    "--workers", type=int, metavar="N", help="Games at a time here. Default: one per core."
)


def redis_option(*, required: bool = False) -> Callable[[_Command], _Command]:
    """The variable keeps a password out of the process list."""
    return click.option(
        "--redis",
        metavar="URL",
        envvar="ARENA_REDIS",
        required=required,
        help="The pool's Redis server; also $ARENA_REDIS.",
    )


def with_head_start(command: _Command) -> _Command:
    """Its first worker starts up while the command itself does."""

    @functools.wraps(command)
    def start(**options: Any) -> None:
        if options.get("dry_run") or options.get("workers") == 0:
            return command(**options)
        from arena.pool.launching import head_start

        with head_start():
            return command(**options)

    return cast(_Command, start)


def run_options(command: _Command) -> _Command:
    valued = (
        ("--games", int, "N", f"Games per pairing; even. Default: {defaults.DEFAULT_GAMES}."),
        ("--time", str, "T", f"As 10+0.1 or 0.1/move. Default: {defaults.DEFAULT_TIME}."),
        ("--size", str, "WxH", "The board. Default: 8x8."),
        ("--seed", int, "S", "Decides the openings and the bots' seeds. Default: random."),
        ("--opening-plies", int, "N", f"Random moves. Default: {defaults.DEFAULT_OPENING_PLIES}."),
        ("--openings", str, "FILE", "Your own openings, one to a line."),
        ("--memory", int, "MB", f"Each bot's limit. Default: {defaults.DEFAULT_MEMORY_MB}."),
        ("--startup", float, "S", f"Seconds to start. Default: {defaults.DEFAULT_STARTUP_SECONDS}"),
    )
    options = [
        *(click.option(flag, type=t, metavar=shown, help=text) for flag, t, shown, text in valued),
        click.option("--restart", is_flag=True, default=None, help="Fresh processes every game."),
        workers_option,
        redis_option(),
        click.option("--dry-run", is_flag=True, help="Say what would be played, and stop."),
        json_option,
        home_option,
    ]
    command = with_head_start(command)
    for option in reversed(options):
        command = option(command)
    return command


@contextlib.contextmanager
def playing(note: Callable[[], str] | None = None) -> Iterator[Callable[[int, int], None]]:
    from arena.cli.progress import progress_bar

    try:
        with progress_bar(note) as progress:
            yield progress
    except KeyboardInterrupt:
        say("Stopped. Every finished game is stored, and the same command goes on from here.")
        raise


def games_cell(summary: dict[str, Any]) -> str:
    if summary.get("format") == LADDER:
        return "endless"
    return f"{'up to ' if summary['may_stop_early'] else ''}{summary['games']}"


def fail_if_set_aside(summary: dict[str, Any]) -> None:
    for entry in summary["set_aside"]:
        say(f"Set aside {counted(entry['games'], 'game')}. {entry['cause']}")
    if count := sum(entry["games"] for entry in summary["set_aside"]):
        raise ArenaError(
            f"{counted(count, 'game')} could not be played, and no rating counts them: mend the "
            "cause, and the same command plays them."
        )
