"""Alternator Arena. Imports are lazy, because every Python bot loads this package at each start."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena.api import Arena
    from arena.model import ArenaError

__version__ = "0.1.0"
__all__ = ["Arena", "ArenaError"]


def __getattr__(name: str) -> object:
    if name == "Arena":
        from arena.api import Arena

        return Arena
    if name == "ArenaError":
        from arena.model import ArenaError

        return ArenaError
    raise AttributeError(f"module 'arena' has no attribute {name!r}")
