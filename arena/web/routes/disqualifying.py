"""Disqualifying a bot, and undoing it."""

from pydantic import BaseModel, ConfigDict, Field

from arena.contest import disqualifying
from arena.web.access import Access, routes_for
from arena.web.hosting import Site
from arena.web.paging import Paged

api = routes_for(Access.ORGANISER, "Disqualifying")
ROUTERS = (api,)


class Charge(BaseModel):
    model_config = ConfigDict(extra="forbid")

    bot: str = Field(description="A name. With a tournament, a label means that version alone.")
    reason: str = Field(description="Shown with the standings.")
    tournament: str | None = Field(None, description="Only from this one, finished or not.")


class Disqualification(BaseModel):
    bot: str
    reason: str
    made_at: str


@api.get("/disqualifications")
def list_disqualifications(site: Site, window: Paged) -> list[Disqualification]:
    """Those from the whole contest. A tournament lists its own under `withdrawn`."""
    stored = window.of(list(site.store.hosted.disqualifications().items()))
    return [Disqualification(bot=bot, reason=why, made_at=at) for bot, (why, at) in stored]


@api.post("/disqualifications", status_code=204)
def disqualify(site: Site, charge: Charge) -> None:
    """Takes every version out of the ladder and of unfinished tournaments, and bars new ones."""
    if charge.tournament:
        disqualifying.disqualify_from(site.store, charge.tournament, charge.bot, charge.reason)
    else:
        disqualifying.disqualify(site.store, charge.bot, charge.reason)


@api.delete("/disqualifications/{bot}", status_code=204)
def reinstate(site: Site, bot: str, tournament: str | None = None) -> None:
    """Undoes it. The bot's games count again, and it plays those that it has missed."""
    if tournament:
        disqualifying.reinstate_in(site.store, tournament, bot)
    else:
        disqualifying.reinstate(site.store, bot.lower())
