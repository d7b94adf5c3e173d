"""The pages that anyone may watch: the ladder, and each tournament as its report shows it."""

from urllib.parse import quote

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from arena.web.access import Access, routes_for
from arena.web.hosting import Site
from arena.web.pages import frame, root_of
from arena.web.recent_answers import unless_unchanged

pages = routes_for(Access.VIEWER)
ROUTERS = (pages,)


@pages.get("/")
async def ladder(request: Request, site: Site) -> Response:
    name = site.store.contest.rules().ladder
    framed = frame(request) | {"folder": f"{root_of(request)}t/{name}/"}
    return unless_unchanged(request, await site.leaderboards.get("ladder_page", name, framed))


@pages.get("/tournaments")
async def tournaments(request: Request, site: Site) -> Response:
    body = await site.leaderboards.get("tournaments_page", frame(request))
    return unless_unchanged(request, body)


@pages.get("/t/{name}")
@pages.get("/t/{name}/")
async def tournament(request: Request, name: str) -> Response:
    return RedirectResponse(f"{root_of(request)}t/{quote(name, safe='')}/index.html")


@pages.get("/t/{name}/{file:path}")
async def report_file(request: Request, site: Site, name: str, file: str) -> Response:
    press = site.leaderboards if file in ("games.html", "replay.html") else site.reports
    body = await press.get("report_file", name, file, frame(request))
    return unless_unchanged(request, body, "text/csv" if file.endswith(".csv") else "text/html")
