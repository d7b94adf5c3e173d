"""A run's progress on stderr: a bar in a terminal, and a line now and then in a log."""

import contextlib
import time
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from arena.cli.console import say
from arena.model.text import duration

_LOG_SECONDS = 10


@contextlib.contextmanager
def progress_bar(note: Callable[[], str] | None = None) -> Iterator[Callable[[int, int], None]]:
    """A `note` replaces the time left, for a run that may stop early."""
    console = Console(stderr=True)
    columns = BarColumn(bar_width=30), MofNCompleteColumn(), TextColumn("{task.description}")
    bar = Progress(*columns, console=console, refresh_per_second=4, redirect_stdout=False)
    task = bar.add_task("")
    started = logged = 0.0
    first = shown = -1

    def show(played: int, total: int) -> None:
        nonlocal started, logged, first, shown
        now = time.monotonic()
        if first < 0:
            started, logged, first = now, now, played
        text = "games"
        if played > first:
            rate = (played - first) / (now - started)
            left = f", {duration((total - played) / rate)} left" if played < total else ""
            left = f", {note()}" if note else left
            text = f"games, {rate:.{1 if rate >= 1 else 2}f} games/s{left}"
        if console.is_terminal:
            bar.update(task, completed=played, total=total, description=text)
            bar.start()
        elif played != shown and (played == total or now - logged >= _LOG_SECONDS):
            logged, shown = now, played
            say(f"{played}/{total} {text}")

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
