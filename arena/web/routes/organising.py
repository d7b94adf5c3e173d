"""The organiser's control of tournaments, and their view of the workers."""

from typing import Annotated, Any, Literal

from fastapi import Request, Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from arena.api.options import MAX_ENTRANTS
from arena.api.workers import status
from arena.contest import organising
from arena.contest.field import default_field, latest_bots
from arena.contest.hosted import State, tournament_named
from arena.contest.progress import failures, organised_names, progress_of
from arena.model import defaults
from arena.model.hypotheses import Hypotheses
from arena.web.access import Access, routes_for
from arena.web.hosting import Site
from arena.web.pages import page
from arena.web.paging import Paged
from arena.web.routes.analysis import progress_of_analysis

api, pages = routes_for(Access.ORGANISER, "Organising"), routes_for(Access.ORGANISER)
ROUTERS = (api, pages)


def _as_words(value: object) -> object:
    return value.replace(",", " ").replace(";", " ").split() if isinstance(value, str) else value


class Extension(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    bots: Annotated[list[str], BeforeValidator(_as_words)] = Field(
        [],
        max_length=MAX_ENTRANTS,
        description="Names, or labels such as oak@3; a list, or one text with spaces between.",
    )
    everyone: bool | None = Field(
        None,
        description="Also enter the latest version of every submitted bot that is not remote or "
        "disqualified, and whose owner is not revoked. The default for a start with no `bots`.",
    )
    games: int | None = Field(None, description="For each pairing, in all.")
    max_games: int | None = Field(None, description="Adaptive: for the whole tournament.")
    precision: float | None = Field(None, description="Adaptive: stop at this many Elo.")

    def chosen(self) -> dict[str, Any]:
        return self.model_dump(exclude={"name", "format", "bots", "everyone"}, exclude_none=True)


class Start(Extension):
    """What is left out has the default of `arena run`."""

    name: str
    format: Literal["round-robin", "gauntlet", "adaptive", "match", "sprt"] = "round-robin"
    time: str | None = Field(None, examples=["2+0.05", "0.1/move"])
    size: str | None = Field(None, examples=["8x8"])
    seed: int | None = None
    opening_plies: int | None = None
    openings: str | None = Field(None, description="The openings themselves, one to a line.")
    memory: int | None = Field(None, description="In MB.")
    startup: float | None = Field(None, description="In seconds.")
    restart: bool | None = None
    elo0: float | None = None
    elo1: float | None = None
    alpha: float | None = None
    beta: float | None = None
    model: Literal["logistic", "normalized"] | None = None


class SetAside(BaseModel):
    cause: str
    games: int


class Progress(BaseModel):
    """With the tournament's settings, as `arena tournaments --json` gives them."""

    model_config = ConfigDict(extra="allow")

    name: str
    format: str
    bots: list[str]
    state: State
    actions: list[organising.Action] = Field(description="What its state allows.")
    played: int
    games: int
    set_aside: list[SetAside]
    failure: str = Field(description="Why its director failed, or why the arena cancelled it.")
    away: list[str] = Field(description="Its remote bots that are not connected.")
    score: dict[str, int] | None = Field(description="Of a head-to-head, for the first bot.")
    verdict: str | None = Field(description="Of a sequential test that has finished.")


class Started(Progress):
    notices: list[str] = Field(description="What was dropped from the openings.")


class Worker(BaseModel):
    id: str
    machine: str
    pid: int
    isolation: str
    state: Literal["playing", "waiting_for_core", "idle", "incompatible"]
    playing: str
    declined: list[str]


class Failure(BaseModel):
    kind: Literal["director", "set_aside", "declined"]
    cause: str
    tournament: str | None = None
    may_retry: bool = False
    games: int | None = None
    machine: str | None = None


@api.post("/tournaments", status_code=201)
def start_tournament(site: Site, asked: Start) -> Started:
    """Starts a tournament. In a gauntlet, the first bot named meets all the others."""
    everyone, notices = not asked.bots if asked.everyone is None else asked.everyone, list[str]()
    plan = asked.name.strip(), asked.format, asked.bots, everyone, asked.chosen()
    tournament = organising.start(site.store, *plan, notices.append)
    return Started(**progress_of(site.home, tournament), notices=notices)


def _steered(site: Site, name: str, action: organising.Action) -> Progress:
    return Progress(**progress_of(site.home, organising.steer(site.store, name, action)))


@api.post("/tournaments/{name}/pause")
def pause_tournament(site: Site, name: str) -> Progress:
    """Pauses a tournament or the ladder. A game that is cut short is played again later."""
    return _steered(site, name, "pause")


@api.post("/tournaments/{name}/resume")
def resume_tournament(site: Site, name: str) -> Progress:
    """Goes on with one that is paused, or that `arena run` left unfinished."""
    return _steered(site, name, "resume")


@api.post("/tournaments/{name}/retry")
def retry_tournament(site: Site, name: str) -> Progress:
    """Tries again after games were set aside, or its director failed."""
    return _steered(site, name, "retry")


@api.post("/tournaments/{name}/cancel")
def cancel_tournament(site: Site, name: str) -> Progress:
    """Ends a tournament for good. The games that it has played are kept."""
    return _steered(site, name, "cancel")


@api.post("/tournaments/{name}/extend")
def extend_tournament(site: Site, name: str, asked: Extension) -> Progress:
    """Raises the number of games or admits late entrants, even after it has finished."""
    grown = organising.extend(site.store, name, asked.bots, bool(asked.everyone), asked.chosen())
    return Progress(**progress_of(site.home, grown))


@api.get("/progress")
def list_progress(site: Site, window: Paged) -> list[Progress]:
    """How each tournament but the challenges stands, and what can be done with it."""
    return [Progress(**each) for each in _progress(site, window.of(organised_names(site.store)))]


@api.get("/workers")
def list_workers(site: Site, window: Paged) -> list[Worker]:
    """Every worker in the pool, busy or not."""
    return [Worker(**each) for each in window.of(status(site.home, None)["workers"])]


@api.get("/failures")
def list_failures(site: Site, window: Paged) -> list[Failure]:
    """Failed directors, games set aside, and bots that a worker cannot run."""
    return [Failure(**each) for each in window.of(failures(site.home))]


def _progress(site: Site, names: list[str]) -> list[dict[str, Any]]:
    return [progress_of(site.home, tournament_named(site.store, name)) for name in names]


@pages.get("/organiser")
def organiser_page(request: Request, site: Site) -> Response:
    store, names = site.store, organised_names(site.store)
    return page(
        request,
        "organising.html",
        tournaments=_progress(site, names),
        analyses={name: progress_of_analysis(site, name) for name in names},
        workers=status(site.home, None)["workers"],
        failures=failures(site.home),
        disqualified=store.hosted.disqualifications(),
        bots=latest_bots(store),
        field=default_field(store),
        defaults=defaults,
        test=Hypotheses(),
    )
