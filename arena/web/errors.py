"""Every failure as one sentence: {"error": ...} in the API, and a page elsewhere."""

import logging
import math
from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.exceptions import HTTPException

from arena.model import (
    ArenaError,
    ForbiddenError,
    InputError,
    LimitError,
    NotFoundError,
    TooLargeError,
)
from arena.model.text import one_line, printable
from arena.web.pages import page
from arena.web.slashes import without_slash

_STATUSES = (
    (NotFoundError, 404),
    (ForbiddenError, 403),
    (TooLargeError, 413),
    (LimitError, 429),
    (InputError, 400),
    (ArenaError, 503),
)
_UNTOLD = "The server cannot do this now. Its log says why: tell the organiser."
_log = logging.getLogger("arena.web")


def refusal(
    request: Request, status: int, sentence: str, headers: Mapping[str, str] | None = None
) -> Response:
    if status == 404 and (redirect := without_slash(request)):
        return redirect
    sentence = printable(sentence)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": sentence}, status, headers)
    try:
        return page(request, "error.html", status, sentence=sentence, code=status)
    except ArenaError:  # The page's title is in the store, which may be what has failed.
        return PlainTextResponse(sentence, status, headers)


def _is_about_the_server(request: Request, error: ArenaError) -> bool:
    """A full disk or a damaged store: its sentence names the home, and a cure for its keeper."""
    return str(request.app.state.hosting.home.path) in str(error)


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        is_bare = error.detail == "Not Found"
        sentence = "There is nothing at this address." if is_bare else error.detail
        return refusal(request, error.status_code, sentence, error.headers)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"][1:])) or "The request"
        return refusal(request, 400, f"{one_line(field, 60)}: {one_line(first['msg'], 200)}.")
    if isinstance(error, ArenaError):
        if _is_about_the_server(request, error):
            _log.error("%s", one_line(str(error), 1000))
            visitor = getattr(request.state, "visitor", None)
            may_know = visitor and visitor.is_organiser
            return refusal(request, 503, str(error) if may_know else _UNTOLD)
        status = next(status for kind, status in _STATUSES if isinstance(error, kind))
        wait = (
            {"Retry-After": str(math.ceil(error.seconds))} if isinstance(error, LimitError) else {}
        )
        return refusal(request, status, str(error), wait)
    return refusal(request, 500, "The server failed. Its log says why: tell the organiser.")


def explain_errors(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, ArenaError, Exception):
        app.add_exception_handler(kind, _explain)
