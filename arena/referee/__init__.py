"""One game: the loop, the clocks, and seats for bots that speak gRPC or text."""

from arena.referee.game import Outcome, play_game
from arena.referee.managed_seat import ManagedSeat
from arena.referee.table import clear_table, play_warm
from arena.referee.trial import try_out

__all__ = ["ManagedSeat", "Outcome", "clear_table", "play_game", "play_warm", "try_out"]
