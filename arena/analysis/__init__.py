"""What should have been played: solved from the end of a game, and estimated before that."""

from arena.analysis.engines import open_engine
from arena.analysis.review import Line, review
from arena.analysis.soundness import objection_to

__all__ = ["Line", "objection_to", "open_engine", "review"]
