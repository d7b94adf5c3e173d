"""Whether the clocks are fair with every core busy: two bots use 80% of 0.1 s on each move.

Each bot times itself and says so in its comment. What the referee charged beyond that is the
cost of the wire and the scheduler.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

BOT = """
import random
from time import perf_counter
from arena.sdk import run

def choose(position):
    started = perf_counter()
    move = random.choice(position.legal_moves[:-1] or position.legal_moves)
    while (used := perf_counter() - started) < 0.08:
        pass
    return move, f"{used * 1000:.3f}"

run(choose)
"""


def arena(home: str, *words: str) -> str:
    command = [sys.executable, "-m", "arena", *words, "--home", home, "--json"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=60, help="an even number (default: 60)")
    count = parser.parse_args().games
    with tempfile.TemporaryDirectory() as home:
        bot = Path(home, "busy.py")
        bot.write_text(BOT)
        for name in ("first", "second"):
            arena(home, "submit", str(bot), "--name", name)
        arena(home, "run", "clocks", "--games", str(count), "--time", "0.1/move")
        games = json.loads(arena(home, "games", "clocks"))
    excess = [
        charged - float(measured)
        for game in games
        for charged, measured in zip(game["times_ms"], game["comments"], strict=True)
        if measured
    ]
    timeouts = sum(game["reason"] == "timeout" for game in games)
    percentiles = statistics.quantiles(excess, n=100, method="inclusive")
    print(f"lost on time: {timeouts} of {len(games)} games ({len(excess):,} moves)")
    print(
        f"charged beyond the bot's own measure: median {percentiles[49]:.2f} ms, "
        f"99th percentile {percentiles[98]:.2f} ms, most {max(excess):.2f} ms"
    )
    print(f"1st percentile {percentiles[0]:.2f} ms; below zero is time that a bot got free")


if __name__ == "__main__":
    main()
