"""Moves as text, and the ways in which one can be wrong."""

PASS = "pass"
_QUOTE_LIMIT = 20


class MoveError(ValueError):
    """A move cannot be played. The message is one sentence without its full stop."""


class InvalidMoveError(MoveError):
    """The text is not a move on this board."""


class IllegalMoveError(MoveError):
    """The move breaks a rule in this position."""


def normalize_move(text: str) -> str:
    return text.strip().lower()


def excerpt(text: str) -> str:
    """The start of someone's text, in quotes and safe to print."""
    shown = "".join(char if char.isprintable() else "?" for char in text[:_QUOTE_LIMIT])
    return f"'{shown}...'" if len(text) > _QUOTE_LIMIT else f"'{shown}'"
