"""What a new tournament gets where its organiser does not choose."""

DEFAULT_GAMES = 20
DEFAULT_SPRT_GAMES = 10_000  # At most.
DEFAULT_ADAPTIVE_GAMES = 100  # For each entrant, so each plays about twice as many.
DEFAULT_TIME = "2+0.05"
DEFAULT_OPENING_PLIES = 4  # At most one for every eight cells.
DEFAULT_MEMORY_MB = 512
DEFAULT_STARTUP_SECONDS = 10.0
