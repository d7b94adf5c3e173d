"""Every stored time has one form, so that times compare as text."""

import time
from datetime import UTC, datetime


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def now() -> str:
    return timestamp(datetime.now(UTC))


def wait_out(deadline: str) -> None:
    """What arrives in a deadline's own second is still in time: returns once that is over."""
    while now() == deadline:
        time.sleep(0.02)
