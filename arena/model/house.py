"""The house bots: ordinary submissions that every home can name."""

from arena import resources

HOUSE = resources.BOTS / "house"
HOUSE_BOTS = ("random", "greedy", "alphabeta", "mcts", "champion")  # Weakest first.
