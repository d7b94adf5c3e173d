"""Building a bot and trying it against the protocol, without submitting it."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from arena.api.building import build
from arena.api.home import Home
from arena.api.roster import version_of
from arena.model import BotError, BotVersion
from arena.referee.checks import Check, run_checks
from arena.submission import read_submission

_BUILD_HINT = "Mend what the output says. The build runs in the sandbox, with no network."


def check_bot(home: Home, path: Path) -> tuple[BotVersion, Iterator[Check]]:
    submission = read_submission(path, homes=[home.path])
    bot = version_of(submission)

    def checks() -> Iterator[Check]:
        command = shlex.join(bot.recipe.build) or "There is nothing to build."
        try:
            program = build(home, submission)
        except BotError as error:
            yield Check("builds", "failed", str(error), _BUILD_HINT, error.output)
            return
        yield Check("builds", "passed", command)
        yield from run_checks(bot, program)

    return bot, checks()
