"""The results as the API describes them. The keys are those of the command line's --json."""

from pydantic import BaseModel, ConfigDict, Field

from arena.model import Reason, Result


class _Open(BaseModel):
    model_config = ConfigDict(extra="allow")


class TournamentShape(_Open):
    name: str
    format: str
    state: str = Field(description="running, paused, cancelled, finished, failed or unfinished")
    bots: list[str]
    games: int = Field(description="Planned; at most this many if may_stop_early.")
    played: int
    may_stop_early: bool
    time: str
    size: str
    created_at: str


class RowShape(_Open):
    rank: int
    bot: str
    version: int
    elo: float
    elo_low: float = Field(description="Of the 95% interval.")
    elo_high: float
    games: int
    wins: int
    draws: int
    losses: int
    score: float
    forfeits: int
    remote: bool


class GameShape(_Open):
    id: str
    tournament: str
    black: str
    white: str
    black_version: int
    white_version: int
    width: int
    height: int
    moves: list[str] = Field(description="The opening included.")
    opening_plies: int
    black_score: int
    white_score: int
    result: Result
    reason: Reason
    forfeit: bool
    detail: str
    times_ms: list[float]
    comments: list[str]


class Printed(BaseModel):
    ply: int
    text: str


class LoggedGameShape(GameShape):
    black_log: list[Printed] | None = Field(description="Null but for its author or an organiser.")
    white_log: list[Printed] | None


class BotShape(_Open):
    bot: str
    version: int
    hash: str
    language: str
    protocol: str
    house: bool
    remote: bool
    author: str
    note: str
    submitted_at: str
