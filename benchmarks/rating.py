"""Rates 100,000 and 1,000,000 games among 200 bots, intervals included.

The baseline is pandas counting the same games by pairing and result, which any rating must do.
"""

import resource
import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from arena.rating import rate

BOTS, ROUNDS = 200, 3


def random_games(count: int) -> pd.DataFrame:
    """Names as text, 500 openings, draws, and some games that repeat."""
    rng = np.random.default_rng(1)
    elo, names = rng.normal(0, 200, BOTS), np.array([f"bot{n}" for n in range(BOTS)], object)
    black = rng.integers(BOTS, size=count)
    white = (black + rng.integers(1, BOTS, size=count)) % BOTS
    lead = elo[black] - elo[white] + 30 + rng.logistic(0, 174, count)
    line = rng.integers(2000, size=count)
    results = np.array(["white", "draw", "black"], object)
    return pd.DataFrame(
        {
            "black": names[black],
            "white": names[white],
            "result": results[np.digitize(lead, [-50, 50])],
            "reason": "finished",
            "opening": line // 4,
            "line": line,
        }
    )


def seconds(work: Callable[[], object]) -> tuple[float, float]:
    """The median CPU time and elapsed time."""
    cpu, elapsed = [], []
    for _ in range(ROUNDS):
        started = time.process_time(), time.perf_counter()
        work()
        cpu.append(time.process_time() - started[0])
        elapsed.append(time.perf_counter() - started[1])
    return statistics.median(cpu), statistics.median(elapsed)


def main() -> None:
    costs = []
    for count in (100_000, 1_000_000):
        games = random_games(count)
        baseline, _ = seconds(partial(games.value_counts, ["black", "white", "result"]))
        cpu, elapsed = seconds(partial(rate, games))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"{count:>9,} games: {cpu:.2f} s of CPU ({elapsed:.2f} s elapsed), "
            f"{cpu / baseline:.1f} times the baseline; the process peaked at {peak:.0f} MB"
        )
        costs.append(cpu)
    print(f"Ten times the games cost {costs[1] / costs[0]:.1f} times as much.")


if __name__ == "__main__":
    main()
