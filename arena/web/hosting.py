"""What every route is given."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request

from arena.api.home import Home
from arena.store import Store
from arena.web.press import Press
from arena.web.recent_answers import Recent


@dataclass(slots=True)
class Hosting:
    home: Home
    url: str  # As visitors reach it, with no slash at the end.
    gateway: str = ""  # host:port, as remote bots reach it.
    gateway_tls: bool = False
    # Each child process, and if it runs.
    health: Callable[[], dict[str, bool]] = field(default=dict)
    # Apart, so that no chart holds up a leaderboard.
    leaderboards: Recent = field(init=False)
    reports: Recent = field(init=False)

    def __post_init__(self) -> None:
        self.leaderboards = Recent(self.store, Press(self.home.path).ask)
        self.reports = Recent(self.store, Press(self.home.path).ask)

    @property
    def store(self) -> Store:
        return self.home.store


async def hosting_of(request: Request) -> Hosting:
    hosting: Hosting = request.app.state.hosting
    return hosting


Site = Annotated[Hosting, Depends(hosting_of)]
