"""psyleague playing Alternator, set up by the quick guide in its README."""

import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

REQUIREMENT = "psyleague==0.4.1"
_INSTANT = Path(__file__).resolve().parent / "instant"


class Psyleague:
    """Installed in a virtual environment inside `folder`, with two instant stdio bots."""

    def __init__(self, folder: Path, workers: int) -> None:
        self._folder, self._programs = folder, folder / "venv" / "bin"
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        self._call("pip", "install", "--quiet", "--disable-pip-version-check", REQUIREMENT)
        self._call("psyleague", "config")
        # -S spares each of a game's three interpreters the search for installed packages.
        referee = shlex.join([str(self._programs / "python"), "-S", str(_INSTANT / "play_game.py")])
        self._configure(
            n_workers=str(workers),
            cmd_bot_setup='"cp %SRC% %DIR%/%NAME%.py"',
            cmd_play_game=f'"{referee} %DIR%/%P1%.py %DIR%/%P2%.py"',
        )
        source = shlex.quote(str(_INSTANT / "stdio_bot.py"))
        for name in ("first", "second"):
            self._call("psyleague", "bot", "add", name, "--src", source)

    def _call(self, program: str, *words: str) -> None:
        command = [str(self._programs / program), *words]
        subprocess.run(command, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)

    def _configure(self, **values: str) -> None:
        path = self._folder / "psyleague.cfg"
        kept = [
            line
            for line in path.read_text().splitlines()
            if re.split(r"\s*=", line)[0] not in values
        ]
        path.write_text("\n".join([*kept, *(f"{key} = {value}" for key, value in values.items())]))

    def _stored(self) -> int:
        games = self._folder / "psyleague.games"
        return len(games.read_text().splitlines()) if games.exists() else 0

    def games_per_second(self, games: int) -> float:
        before, started = self._stored(), time.perf_counter()
        self._call("psyleague", "run", "--games", str(games), "--silent")
        return (self._stored() - before) / (time.perf_counter() - started)
