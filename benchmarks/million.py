"""How soon a tournament of a million games starts, and whether memory stays flat as it runs.

Memory is the peak resident size in each quarter of a run, the last held against the second.
Simulated workers feed the director and Redis; a real worker plays a round robin of short batches.
Usage: `million.py [start|director|worker]`.
"""

import sys
import time
from collections.abc import Callable

import psutil
from watched_run import (
    Run,
    a_million_games,
    home_with,
    shared_redis,
    simulated_workers,
    spread,
    watched,
)

ROUNDS, SIMULATED_GAMES, REAL_GAMES = 3, 200_000, 2000


def start() -> None:
    for bots in (2, 50, 500):
        small, large = [], []
        for _ in range(ROUNDS):
            with home_with(bots) as home:
                with watched(home, "small", "run", "small", "bot0", "bot1", "--games", "2") as run:
                    small.append(run.await_games(1, every=0.02))
                    run.process.wait()
                with a_million_games(home, bots) as run:
                    large.append(run.await_games(1, every=0.02))
        ratios = [million / two for million, two in zip(large, small, strict=True)]
        print(
            f"{bots} bots: the first game is stored after {spread(large)} s, "
            f"{spread(ratios)} times as long as in a tournament of two games",
            flush=True,
        )


def follow(run: Run, games: int, gauges: dict[str, Callable[[], int]]) -> None:
    peaks = {name: [0.0] * 4 for name in gauges}
    while (played := run.played) < games:
        assert run.process.poll() is None, "the run has ended"
        for name, gauge in gauges.items():
            quarter = 4 * played // games
            peaks[name][quarter] = max(peaks[name][quarter], gauge() / 1e6)
        time.sleep(0.5)
    print(f"{games:,} games in {time.monotonic() - run.started:.0f} s")
    for name, sizes in peaks.items():
        listed = ", ".join(f"{size:.1f}" for size in sizes)
        print(f"{name} over {games:,} games: {listed} MB; ratio {sizes[3] / sizes[1]:.2f}")


def resident(pid: int) -> Callable[[], int]:
    return lambda: int(psutil.Process(pid).memory_info().rss)


def director() -> None:
    with (
        home_with(2) as home,
        shared_redis() as (url, redis),
        simulated_workers(url, 300),
        a_million_games(home, 2, "--redis", url, "--workers", "0") as run,
    ):
        pids = {"director": run.process.pid, "Redis": redis.info("server")["process_id"]}
        follow(run, SIMULATED_GAMES, {name: resident(pid) for name, pid in pids.items()})


def worker() -> None:
    words = "run", "short", "--games", "40", "--workers", "1"
    with home_with(11) as home, watched(home, "short", *words) as run:
        run.await_games(1)
        children = psutil.Process(run.process.pid).children()
        (process,) = (each for each in children if "arena.pool.worker" in each.cmdline())
        follow(run, REAL_GAMES, {"worker": resident(process.pid)})


if __name__ == "__main__":
    for part in (start, director, worker):
        if sys.argv[1:] in ([], [part.__name__]):
            part()
