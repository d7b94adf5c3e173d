"""The site as an ASGI application."""

from collections.abc import Collection, Iterable

from fastapi import APIRouter, FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from pydantic import BaseModel

from arena import __version__
from arena.web.errors import explain_errors
from arena.web.guard import Guard
from arena.web.hosting import Hosting

_ABOUT = (
    "Send your key as `Authorization: Bearer KEY`. Each topic says in brackets who may use it; a "
    "viewer is anyone, or any account if the site is private. A list comes a page at a time: "
    "`X-Total-Count` is its whole length, and `Link` leads to the next page."
)


class Refusal(BaseModel):
    error: str


def create_app(hosting: Hosting, routers: Iterable[APIRouter], hosts: Collection[str]) -> FastAPI:
    app = FastAPI(
        title="Alternator Arena",
        version=__version__,
        description=_ABOUT,
        servers=[{"url": hosting.url}],
        openapi_url=None,  # It is a route like any other; FastAPI's viewers need the internet.
        telemetry={"tracing": False, "metrics": False, "logs": False},
        redirect_slashes=False,
        responses={"4XX": {"model": Refusal, "description": "The cause and the cure."}},
    )
    app.state.hosting = hosting
    for router in routers:
        app.include_router(router)
    explain_errors(app)
    app.add_middleware(GZipMiddleware, minimum_size=4096, compresslevel=1)
    app.add_middleware(Guard, hosts=hosts)
    return app
