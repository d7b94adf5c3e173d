"""Two workers against one, with bots that think, and how long a worker idles at the end.

The rate is that of the whole command. The tail runs from the last moment at which both workers
held a batch, as their heartbeats tell, to the last at which one did.
Usage: `scaling.py [ROUNDS]`.
"""

import sys
import time
from typing import Any

from watched_run import home_with, shared_redis, spread, watched

from arena.api.home import Home
from arena.api.roster import Roster
from arena.pool import presence

GAMES, SECONDS_A_MOVE = 60, 0.008
THINKER = f"""
import random, time
from arena.sdk import run

def choose(position):
    until = time.process_time() + {SECONDS_A_MOVE}
    while time.process_time() < until:
        pass
    return random.choice(position.legal_moves[:-1] or position.legal_moves)

run(choose)
"""


def measure(home: Home, url: str, redis: Any, name: str, workers: int) -> tuple[float, float]:
    """The seconds in all, and those of the tail."""
    words = "--games", str(GAMES), "--workers", str(workers), "--redis", url, "--json"
    with watched(home, name, "run", name, "--seed", "1", *words) as run:
        all_busy = any_busy = run.started
        while run.process.poll() is None:
            if busy := sum(bool(worker.batch) for worker in presence.workers(redis)):
                any_busy = time.monotonic()
                all_busy = any_busy if busy == workers else all_busy
            time.sleep(0.05)
        assert run.played == GAMES
        return time.monotonic() - run.started, any_busy - all_busy


def main(rounds: int = 3) -> None:
    alone, together, tails = [], [], []
    with home_with(0) as home, shared_redis() as (url, redis):
        (source := home.path / "thinker.py").write_text(THINKER)
        for name in ("first", "second"):
            Roster(home).submit(source, name=name)
        for number in range(rounds):
            alone.append(measure(home, url, redis, f"one{number}", 1)[0])
            seconds, tail = measure(home, url, redis, f"two{number}", 2)
            together.append(seconds)
            tails.append(tail)
    print(f"{GAMES} games: {spread(alone, 1)} s on one worker, {spread(together, 1)} s on two")
    print(f"ratio of rates: {spread([a / b for a, b in zip(alone, together, strict=True)])}")
    print(f"idle tail: {spread(tails)} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
