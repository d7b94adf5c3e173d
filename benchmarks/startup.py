"""How long an author waits: for `arena --help`, for a match's first result, and after its last.

The baseline is starting Python and importing the command line's library.
"""

import subprocess
import sys
import time

from watched_run import ARENA, home_with, spread, watched

ROUNDS, GAMES = 5, 20


def seconds_for(*command: str) -> float:
    started = time.monotonic()
    subprocess.run(command, check=True, capture_output=True)
    return time.monotonic() - started


def main() -> None:
    bare, waits = [], dict[str, list[float]]()
    with home_with(2) as home:
        for number in range(1, ROUNDS + 1):
            bare.append(seconds_for(sys.executable, "-c", "import click"))
            waits.setdefault("arena --help", []).append(seconds_for(*ARENA, "--help"))
            words = "match", "bot0", "bot1", "--games", str(GAMES)
            with watched(home, f"match{number}", *words) as run:
                first, last = (run.await_games(games, every=0.02) for games in (1, GAMES))
                assert run.process.stdout
                run.process.stdout.readline()
                verdict = time.monotonic() - run.started - last
                assert run.process.wait() == 0
                after = time.monotonic() - run.started - last
            waits.setdefault("a match's first result", []).append(first)
            waits.setdefault("its other games", []).append(last - first)
            waits.setdefault("last game to verdict", []).append(verdict)
            waits.setdefault("last game to exit", []).append(after)
    print(f"{'baseline':24}{spread(bare)} s")
    for title, seconds in waits.items():
        ratios = [each / baseline for each, baseline in zip(seconds, bare, strict=True)]
        print(f"{title:24}{spread(seconds)} s, {spread(ratios, 1)} times the baseline")


if __name__ == "__main__":
    main()
