"""Playing a bot in the browser."""

import re
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field

from arena.contest.play.opponents import word_for
from arena.contest.play.parlour import Parlour
from arena.contest.play.seats import SETTINGS
from arena.contest.play.view import MAX_PLIES, View, view_of
from arena.model import NotFoundError, Reason
from arena.web.access import Access, Visitor, routes_for
from arena.web.hosting import Site
from arena.web.pages import page
from arena.web.paging import Paged

_LONGEST_WORD = 60
_Word = Annotated[str, Field(max_length=_LONGEST_WORD)]


class Opponent(BaseModel):
    bot: str
    house: bool
    seconds_per_move: float = SETTINGS.time.base_ms / 1000


class Choice(BaseModel):
    bot: _Word = Field(description="A name, as in oak, or a version, as in oak@3.")


class GameSoFar(Choice):
    size: _Word = "8x8"
    moves: list[_Word] = Field([], max_length=MAX_PLIES)


class BotReply(BaseModel):
    move: str | None = Field(description="Null if the bot has resigned or forfeited.")
    comment: str
    reason: Reason | None = Field(description="Why it has lost, if it gave no move.")
    detail: str = Field(description="The same, as a sentence.")
    position: View = Field(description="After its move.")


async def _parlour(request: Request, site: Site) -> Parlour:
    state = request.app.state
    if not hasattr(state, "parlour"):
        state.parlour = Parlour(site.home)
    parlour: Parlour = state.parlour
    return parlour


async def _asker(request: Request, visitor: Visitor) -> str:
    address = request.client.host if request.client else ""
    return f"account {visitor.id}" if visitor else f"address {address}"


_Parlour = Annotated[Parlour, Depends(_parlour)]
_Asker = Annotated[str, Depends(_asker)]


def _offered(parlour: Parlour) -> list[Opponent]:
    return [Opponent(bot=bot, house=house) for bot, house in parlour.opponents.offered()]


def opponents(parlour: _Parlour, window: Paged) -> list[Opponent]:
    """The bots that can be played: the house bots, weakest first, then each latest version."""
    return window.of(_offered(parlour))


def position(
    size: Annotated[str, Query(max_length=_LONGEST_WORD)] = "8x8",
    moves: Annotated[str, Query(max_length=MAX_PLIES * 6, description="As in e4d4,pass.")] = "",
) -> View:
    """The board, the score and the legal moves after these moves, or the rule that one breaks."""
    return view_of(size, re.findall(r"[^,\s]+", moves))


def reply(game: GameSoFar, parlour: _Parlour, asker: _Asker) -> BotReply:
    """The bot's move for the side whose turn it is. Nothing is stored or rated."""
    said = parlour.reply(asker, game.bot, game.size, game.moves)
    after = view_of(game.size, [*game.moves, said.move] if said.move else game.moves)
    return BotReply(
        move=said.move, comment=said.comment, reason=said.reason, detail=said.detail, position=after
    )


def wake(choice: Choice, parlour: _Parlour, asker: _Asker) -> None:
    """Starts the bot ahead of its first move, which then comes sooner. It counts as a move."""
    parlour.wake(asker, choice.bot)


def play_page(request: Request, parlour: _Parlour, bot: str = "") -> Response:
    offered, chosen, problem = _offered(parlour), "", ""
    try:
        if bot:
            found = parlour.opponents.find(bot)
            chosen = word_for(found, bot)
            if all(each.bot != chosen for each in offered):
                offered.append(Opponent(bot=chosen, house=found.house))
    except NotFoundError as error:
        problem = str(error)
    context = {"offered": offered, "chosen": chosen, "problem": problem}
    return page(request, "play.html", 200, is_local=parlour.is_local, **context)


def routers(access: Access) -> tuple[APIRouter, APIRouter]:
    api, pages = routes_for(access, "Play"), routes_for(access)
    api.get("/play/opponents")(opponents)
    api.get("/play/position")(position)
    api.post("/play/reply")(reply)
    api.post("/play/wake", status_code=204)(wake)
    pages.get("/play")(play_page)
    return api, pages


ROUTERS = routers(Access.VIEWER)
