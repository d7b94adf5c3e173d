"""Makes the README's two pictures from the demo, in a new home or the one named. Needs Chromium."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from playwright.sync_api import sync_playwright

PICTURES = Path(__file__).parents[1] / "docs/pictures"


def demo_report(home: str) -> Path:
    for command in ("demo", "analyse", "report"):
        words = [sys.executable, "-m", "arena", command, "--json", "--home", home]
        subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
    return Path(home, "reports/demo")


def thrown_win(report: Path) -> str:
    """The address of the costliest move with which a searching bot threw a win away."""
    tables = (report / f"tables/bot.{bot}.1.mistakes.csv" for bot in ("mcts", "alphabeta"))
    mistakes = pd.concat(map(pd.read_csv, tables))
    thrown = mistakes[mistakes["certain"]].sort_values("damage", ascending=False, kind="stable")
    worst = thrown[thrown["damage"] == "win_to_loss"].iloc[0]
    return f"replay.html#game={worst['game']}&ply={worst['ply']}"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        report = demo_report(sys.argv[1] if sys.argv[1:] else scratch)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1180, "height": 790}, reduced_motion="reduce")
        for name, address in (("tournament", "index.html"), ("replay", thrown_win(report))):
            page.goto(f"{report.as_uri()}/{address}", wait_until="networkidle")
            page.screenshot(path=PICTURES / f"{name}.png")


if __name__ == "__main__":
    main()
