"""A bot's checks in the terminal, whether they ran here or on a site."""

import textwrap
from collections.abc import Mapping

_MARKS = {"passed": "ok", "warning": "warn", "failed": "FAIL", "skipped": "-"}


def check_text(check: Mapping[str, str]) -> str:
    notes = check["detail"], check["output"].rstrip(), check["hint"] and f"Hint: {check['hint']}"
    body = textwrap.indent("".join(f"\n{note}" for note in notes if note), " " * 8)
    return f"{_MARKS.get(check['status'], '?'):6}{check['name']}{body}"
