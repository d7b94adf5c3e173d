"""Elo tables and crosstables. DataFrames in, DataFrames out, and no I/O."""

from arena.rating.leaderboard import DEFAULT_PRIOR, misfits, rate, superiority
from arena.rating.tally import crosstable

__all__ = ["DEFAULT_PRIOR", "crosstable", "misfits", "rate", "superiority"]
