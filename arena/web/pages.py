"""Rendering the site's pages with the report's templates."""

from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse

from arena.report.templates import environment
from arena.web.hosting import Hosting

templates = environment()


def root_of(request: Request) -> str:
    """Every link is relative, so the site works under any path of a reverse proxy."""
    return "../" * (request.url.path.count("/") - 1) or "./"


def frame(request: Request) -> dict[str, Any]:
    """What the base template needs. It is the same for everyone of one role, so can be cached."""
    hosting: Hosting = request.app.state.hosting
    visitor, rules = getattr(request.state, "visitor", None), hosting.store.contest.rules()
    site = {"rules": rules, "role": visitor and visitor.role, "path": request.url.path[1:]}
    return {"root": root_of(request), "site": site}


def page(request: Request, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    html = templates.get_template(f"site/{template}").render(frame(request), **context)
    return HTMLResponse(html, status)
