"""One Python API for the command line and for notebooks."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena.api.arena import Arena

__all__ = ["Arena"]


def __getattr__(name: str) -> object:
    # Hosting needs POSIX, and starting a bot from a kit has to work on any laptop.
    if name == "Arena":
        from arena.api.arena import Arena

        return Arena
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
