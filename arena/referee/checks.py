"""The situations that `arena check` puts a bot in, each with a hint for when it fails."""

import random
from collections.abc import Generator
from dataclasses import dataclass, replace

from arena.game import PASS, Color, Position
from arena.model import BotVersion, GameRecord, PlannedGame, Reason, Settings, TimeControl
from arena.model.submissions import Check, Status
from arena.referee.game import play_game
from arena.referee.managed_seat import ManagedSeat
from arena.referee.trial import SparringSeat
from arena.submission import Program

__all__ = ["SURVIVABLE", "Check", "Status", "run_checks"]

_USUAL = TimeControl(50, per_move=True)
_NEARLY_EMPTY = TimeControl(60)
_GRACE_SECONDS = 5.0  # Only the check of the clock is strict about time.
_GAME_SECONDS = 2.0
_EXIT_SECONDS = 2.0


@dataclass(frozen=True, slots=True)
class _Situation:
    name: str
    hint: str
    opening: tuple[str, ...] = ()
    color: Color | None = None  # For a whole game; without it, the bot makes the next move.
    time: TimeControl = _USUAL
    games: int = 1
    wants_pass: bool | None = None


def _cherries(count: int) -> tuple[str, ...]:
    """So many seeded random cherries, or as many as the board takes."""
    generator, position, moves = random.Random(1), Position.start(), list[str]()
    while len(moves) < count and (cherries := position.legal_moves[:-1]):
        moves.append(generator.choice(cherries))
        position = position.play(moves[-1])
    return tuple(moves)


_SITUATIONS = (
    _Situation("plays Black", "Answer each turn with one of its legal moves.", color=Color.BLACK),
    _Situation("plays White", "Take your colour from each game's start.", color=Color.WHITE),
    _Situation(
        "starts from an opening",
        "A game starts some moves in: take the position from the turn, not from an empty board.",
        opening=_cherries(9),
    ),
    _Situation(
        "passes when nothing else is legal",
        "Late in a game the only legal move is pass, and the bot is still asked for it.",
        opening=_cherries(64),
    ),
    _Situation(
        "plays several games on one stream",
        "One process plays many games: after a game's end, wait for the next start and reset.",
        opening=_cherries(20),
        games=3,
    ),
    _Situation(
        "moves with a nearly empty clock",
        "Stop thinking well within the time left that the turn gives you; here it was 60 ms.",
        opening=_cherries(12),
        time=_NEARLY_EMPTY,
    ),
    _Situation(
        "passes to win",
        "When the opponent has just passed and you lead, passing wins on the spot.",
        opening=("e4d4", PASS),
        wants_pass=True,
    ),
    _Situation(
        "does not pass into a loss",
        "When the opponent has just passed and you trail, passing loses on the spot.",
        opening=("d4e4", PASS),
        wants_pass=False,
    ),
)
_CONNECT_HINTS = {
    "grpc": "Dial ARENA_ADDRESS with ARENA_TOKEN, and answer each GameStart with Ready.",
    "stdio": "Answer the line 'start ...' with the line 'ready', and flush stdout.",
}
_CRASH_HINT = "It crashed, so read its own output first: the last lines usually name the cause."
_SILENT_EXIT_HINT = "It ended without printing why: run it by hand, and see that it awaits input."
_LIMIT_HINT = "The arena stopped it at that limit: have it use less."
_EXIT_HINT = "Exit when the stream or stdin ends. Until then the arena has to kill the bot."
_EXITS = "exits when told"
# A bot that fails only these can still play: the arena starts it afresh, or its clock is fuller.
SURVIVABLE = {_EXITS, *(s.name for s in _SITUATIONS if s.games > 1 or s.time == _NEARLY_EMPTY)}


def _play(seat: ManagedSeat, situation: _Situation, startup: float) -> GameRecord:
    color = situation.color or Position.from_moves(situation.opening).turn
    partner = SparringSeat(_GAME_SECONDS if situation.color else 0.0)
    black, white = (seat, partner) if color is Color.BLACK else (partner, seat)
    plan = PlannedGame("check", 0, 1, 0, situation.opening, 1, 2)
    grace = _GRACE_SECONDS if situation.time == _USUAL else 0.0
    settings = Settings(situation.time, startup_seconds=startup)
    return play_game(black, white, plan, settings, grace=grace).record


def _output(record: GameRecord) -> str:
    return "".join(entry.text for entry in record.black_log + record.white_log)


def _death_hint(record: GameRecord) -> str:
    """Empty if the bot was alive when it forfeited."""
    if record.reason is Reason.CRASH:
        return _CRASH_HINT if _output(record).strip() else _SILENT_EXIT_HINT
    return _LIMIT_HINT if record.reason in (Reason.MEMORY_LIMIT, Reason.RESOURCE_LIMIT) else ""


def _forfeited(name: str, hint: str, record: GameRecord) -> Check:
    return Check(name, "failed", record.detail, hint, _output(record))


def _try(seat: ManagedSeat, situation: _Situation, startup: float) -> Check:
    seat.stop()  # Each starts afresh, so that one fault fails one check.
    for _ in range(situation.games):
        if (record := _play(seat, situation, startup)).reason.is_forfeit:
            # The situation's hint stays, since it may be what the bot did not expect.
            hint = f"{_death_hint(record)} {situation.hint}".strip()
            return _forfeited(situation.name, hint, record)
    move = "".join(record.moves[len(situation.opening) :][:1])
    if situation.wants_pass not in (None, move == PASS):
        did = f"played {move}" if move else "resigned"
        detail = f"After {' '.join(situation.opening)} it {did}."
        return Check(situation.name, "warning", detail, situation.hint)
    return Check(situation.name, "passed")


def _connects(seat: ManagedSeat, startup: float) -> Check:
    record = _play(seat, _Situation("", "", color=Color.WHITE, opening=(PASS, PASS)), startup)
    if record.reason is Reason.FINISHED:
        return Check("connects", "passed", f"Ready in {record.seconds:.1f} s.")
    hint = _death_hint(record) or _CONNECT_HINTS[seat.program.protocol]
    return _forfeited("connects", hint, record)


def run_checks(
    bot: BotVersion, program: Program, settings: Settings | None = None
) -> Generator[Check, None, None]:
    """With `settings`, the bot has their memory and start-up limits."""
    settings = settings or Settings(_USUAL)
    seat, startup = ManagedSeat(bot, bot.name, program, settings, None), settings.startup_seconds
    try:
        yield (connected := _connects(seat, startup))
        if connected.status == "failed":
            names = [*(situation.name for situation in _SITUATIONS), _EXITS]
            yield from (Check(name, "skipped") for name in names)
            return
        exits = Check(_EXITS, "passed")
        if not seat.exits_within(_EXIT_SECONDS):
            detail = f"It was still running {_EXIT_SECONDS:g} s later."
            exits = replace(exits, status="failed", detail=detail, hint=_EXIT_HINT)
        yield from (_try(seat, situation, startup) for situation in _SITUATIONS)
        yield exits
    finally:
        seat.stop()
