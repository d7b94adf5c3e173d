"""Changing a contest's rules."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from arena.model import InputError
from arena.model.contest import Rules
from arena.model.text import one_line, quoted
from arena.model.times import now, timestamp, wait_out
from arena.store import Store

MAX_TITLE = 80
_YEARS = range(2000, 3000)


def _stored_form(deadline: str, current: str) -> str:
    if deadline == "now":  # Freezing again must not admit what came after the first time.
        return min(now(), current or now())
    if not deadline:
        return ""
    try:
        moment = datetime.fromisoformat(deadline)
    except ValueError:
        moment = None
    if not moment or not moment.tzinfo or moment.year not in _YEARS:
        raise InputError(
            f"{quoted(deadline)} cannot be the deadline: give a date and a time with its zone, as "
            "in 2030-05-17T17:00+02:00."
        )
    return timestamp(moment)


def amend_rules(store: Store, asked: Mapping[str, Any]) -> Rules:
    """All or none, and in force when it returns."""
    changes = dict(asked)
    if "deadline" in changes:
        current = store.contest.rules().deadline
        changes["deadline"] = _stored_form((asked["deadline"] or "").strip(), current)
    if "title" in changes:
        if not (title := one_line(asked["title"], MAX_TITLE)):
            raise InputError("The title is empty: it heads every page, so give one.")
        changes["title"] = title
    rules = store.contest.change_rules(**changes)
    wait_out(rules.deadline)
    return rules
