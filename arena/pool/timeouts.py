"""How long RQ lets a job run."""

from arena.pool import bundles
from arena.pool.messages import Batch
from arena.submission.build import BUILD_SECONDS

_LONGEST_ALARM = 2**30  # RQ hands it to alarm(), which takes a C int.


def longest_seconds(batch: Batch) -> int:
    """More than a batch of legal games can take: the job's timeout, in place of RQ's 180 s."""
    settings = batch.settings
    # Each cherry can be met by a pass, so one player can make a move for every cell.
    moves = settings.width * settings.height + 1
    game = 2 * settings.time.seconds_for(moves) + 4 * settings.startup_seconds + 30
    preparing = 2 * (bundles.FETCH_SECONDS + 4 * BUILD_SECONDS)
    return min(int(preparing + game * len(batch.games)), _LONGEST_ALARM)
