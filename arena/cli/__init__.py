"""The `arena` command: commands into calls, results into terminal output."""

from arena.cli.app import main

__all__ = ["main"]
