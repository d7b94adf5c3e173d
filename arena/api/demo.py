"""The demo: a round robin of the house bots that takes well under a minute on two cores."""

from typing import Any

from arena.api.home import Home
from arena.api.options import Options
from arena.api.roster import Roster
from arena.api.running import Execution, check_execution, run_tournament

NAME = "demo"
_OPTIONS = Options(games=10, time="0.2+0.005", seed=1)


def play_demo(home: Home, execution: Execution) -> dict[str, Any]:
    if home.store.tournaments.get(NAME):
        return run_tournament(home, NAME, (), Options(), execution)
    check_execution(home, execution)
    home.prepare()
    home.say("Building the house bots.")
    bots = [bot.label for bot in Roster(home).house_bots()]
    return run_tournament(home, NAME, bots, _OPTIONS, execution)
