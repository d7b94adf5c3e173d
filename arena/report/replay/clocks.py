"""A game's clocks, wound again from its record as `referee.game` keeps them.

CPU time that a bot took on its opponent's turn is not recorded, so it is not taken off here.
"""

from arena.model import Game, Reason, Result, TimeControl

_LOSERS = {Result.BLACK: "white", Result.WHITE: "black"}


def clocks_of(game: Game, control: TimeControl) -> list[int]:
    """Per move: the milliseconds left to its mover. Empty if every move starts with the same."""
    if control.per_move:
        return []
    opening, increment = len(game.plan.opening), control.increment_ms
    clocks = [control.base_ms] * opening
    own = theirs = float(control.base_ms)
    for used in game.record.times_ms[opening:]:
        own, theirs = theirs, (own - used if own > used else 0.0) + increment
        clocks.append(int(theirs + 1e-3))  # Rounded down, as the bots are told it.
    return clocks


def flagged(game: Game) -> str | None:
    """The colour that lost on time, which need not be the one to move."""
    return _LOSERS.get(game.record.result) if game.record.reason == Reason.TIMEOUT else None
