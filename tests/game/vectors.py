"""Known answers, from programs that share no code with the engine."""

import json
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "vectors"
COUNTS = json.loads((FOLDER / "counts.json").read_text())
GAMES = [json.loads(line) for line in (FOLDER / "games.jsonl").read_text().splitlines()]
