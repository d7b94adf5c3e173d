"""Who is asking, and who may use a route. Every route belongs to a router made by `routes_for`."""

import re
from enum import StrEnum
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from arena.accounts.tokens import holder_of
from arena.model import ForbiddenError
from arena.model.contest import Account, Role
from arena.web.hosting import Site

SESSION_COOKIE = "arena_session"
_bearer = HTTPBearer(auto_error=False, description="A person's key.")


class Access(StrEnum):
    ANYONE = "anyone"  # Even on a private site.
    VIEWER = "viewer"  # Anyone; on a private site, any account.
    MEMBER = "member"  # Any account.
    AUTHOR = "author"  # Authors and organisers.
    ORGANISER = "organiser"


_ROLES = {Access.AUTHOR: (Role.AUTHOR, Role.ORGANISER), Access.ORGANISER: (Role.ORGANISER,)}


def _unknown(sentence: str) -> HTTPException:
    return HTTPException(401, sentence, {"WWW-Authenticate": "Bearer"})


def cookie_of(request: Request) -> str:
    """Arenas at different paths of one host each have one, under the same name."""
    return ".".join(re.findall(rf"\b{SESSION_COOKIE}=([\w.]+)", request.headers.get("cookie", "")))


async def _visitor(
    request: Request,
    site: Site,
    key: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> Account | None:
    token = key.credentials if key else cookie_of(request)
    account = request.state.visitor = holder_of(site.store, token) if token else None
    if key and not account:
        raise _unknown("This key is wrong, or has been revoked: ask the organiser for a new one.")
    return account


Visitor = Annotated[Account | None, Depends(_visitor)]


async def _member(visitor: Visitor) -> Account:
    if not visitor:
        raise _unknown("This needs an account: log in with your key, or join with an invitation.")
    return visitor


Member = Annotated[Account, Depends(_member)]


def routes_for(access: Access, topic: str | None = None) -> APIRouter:
    """With a `topic`, routes of the documented API; without, pages."""

    async def admit(site: Site, visitor: Visitor) -> None:
        is_public = access is Access.VIEWER and not site.store.contest.rules().private
        if access is Access.ANYONE or is_public:
            return
        if (await _member(visitor)).role not in _ROLES.get(access, tuple(Role)):
            raise ForbiddenError(f"This is for an {access}, and your account is not one.")

    return APIRouter(
        prefix="/api" if topic else "",
        tags=[f"{topic} ({access})"] if topic else None,
        include_in_schema=bool(topic),
        dependencies=[Depends(admit)],
    )
