"""Who plays whom, how often, and under which settings."""

from dataclasses import asdict, dataclass, field
from typing import Any

from arena.model.bots import BotVersion
from arena.model.hypotheses import Hypotheses
from arena.model.settings import Settings

Pairing = tuple[int, int]  # Two indexes into the entrants, the lower first.
ROUND_ROBIN, GAUNTLET, ADAPTIVE = RATED_FORMATS = "round-robin", "gauntlet", "adaptive"
MATCH, SPRT = HEAD_TO_HEAD = "match", "sprt"  # Formats that stay off the leaderboard.
LADDER = "ladder"  # A hosted contest's own tournament, which every version joins and never ends.


@dataclass(frozen=True, slots=True)
class Parameters:
    """What only some tournaments have."""

    max_games: int | None = None  # Adaptive.
    precision: float | None = None  # Adaptive: Elo either side of each rating.
    hypotheses: Hypotheses | None = None  # A sequential test.
    book: tuple[str, ...] = ()  # The organiser's openings, each as moves with spaces between.


@dataclass(frozen=True, slots=True)
class Withdrawal:
    """The entrant plays no more, and its games count for nobody. They stay stored."""

    slot: int  # An index into the entrants.
    disqualified: bool = False
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Tournament:
    name: str
    entrants: tuple[BotVersion, ...]
    settings: Settings
    games_per_pairing: int
    format: str = ROUND_ROBIN
    created_at: str = ""  # ISO 8601, UTC.
    withdrawals: tuple[Withdrawal, ...] = field(default=(), kw_only=True)
    parameters: Parameters = field(default=Parameters(), kw_only=True)
    # How many games had been played when a format that may stop early wanted no more.
    stopped_at: int | None = field(default=None, kw_only=True)

    @property
    def may_stop_early(self) -> bool:
        """Whether its number of games is still only an upper limit."""
        return self.format in (ADAPTIVE, SPRT) and self.stopped_at is None

    @property
    def withdrawn(self) -> frozenset[int]:
        return frozenset(withdrawal.slot for withdrawal in self.withdrawals)

    @property
    def remaining(self) -> tuple[str, ...]:
        """The labels of those who have not been withdrawn."""
        withdrawn = self.withdrawn
        return tuple(label for slot, label in enumerate(self.labels) if slot not in withdrawn)

    @property
    def labels(self) -> tuple[str, ...]:
        """What tells the entrants apart, even when a bot plays itself."""
        labels = [bot.label for bot in self.entrants]
        if len(set(labels)) == len(labels):  # A ladder has thousands.
            return tuple(labels)
        return tuple(
            f"{label} ({labels[:slot].count(label) + 1})" if labels.count(label) > 1 else label
            for slot, label in enumerate(labels)
        )

    def slots_of(self, word: str) -> list[int]:
        """A label means one version, and a name all of them."""
        wanted = word.lower()
        return [slot for slot, bot in enumerate(self.entrants) if wanted in (bot.name, bot.label)]

    def to_json(self) -> dict[str, Any]:
        own, labels = self.parameters, self.labels
        return {
            "name": self.name,
            "format": self.format,
            "bots": list(labels),
            "games_per_pairing": self.games_per_pairing or None,
            "may_stop_early": self.may_stop_early,
            "max_games": self.games_per_pairing if own.hypotheses else own.max_games,
            "precision": own.precision,
            **(asdict(own.hypotheses) if own.hypotheses else {}),
            "openings": len(own.book) or None,
            **self.settings.to_json(),
            "created_at": self.created_at,
            "withdrawn": [
                {"bot": labels[w.slot], "disqualified": w.disqualified, "reason": w.reason}
                for w in self.withdrawals
            ],
        }
