"""Logging in and out, joining, and one's own account."""

from typing import Annotated

from fastapi import Depends, Request, Response
from pydantic import BaseModel, Field

from arena.accounts import invitations, tokens
from arena.accounts.guesses import Guesses
from arena.accounts.people import MAX_TEXT
from arena.web.access import Access, Member, Visitor, routes_for
from arena.web.hosting import Site
from arena.web.pages import page
from arena.web.person_shapes import Keyed, Person, keyed, shown
from arena.web.sessions import Browser

door, door_pages = routes_for(Access.ANYONE, "Logging in"), routes_for(Access.ANYONE)
own, own_pages = routes_for(Access.MEMBER, "Your account"), routes_for(Access.MEMBER)
ROUTERS = (door, door_pages, own, own_pages)
_COOKIE = "Whether to start a browser's session. A program sends its key with each request."


class LoggingIn(BaseModel):
    key: str = Field(max_length=2000, description="A key, or a login link.")
    cookie: bool = Field(True, description=_COOKIE)


class Joining(BaseModel):
    invitation: str = Field(max_length=2000, description="Its code, or its link.")
    name: str = Field(max_length=MAX_TEXT)
    cookie: bool = Field(True, description=_COOKIE)


async def _guesses(request: Request) -> Guesses:
    if not hasattr(request.app.state, "guesses"):
        request.app.state.guesses = Guesses()
    guesses: Guesses = request.app.state.guesses
    return guesses


@door.post("/sessions", status_code=201)
def log_in(site: Site, browser: Browser, asked: LoggingIn) -> Person:
    """Log in with a key. The session's cookie lasts 30 days."""
    account = tokens.log_in(site.store, asked.key)
    if asked.cookie:
        browser.log_in(account)
    return shown(site, account)


@door.delete("/sessions/current", status_code=204)
def log_out(browser: Browser) -> None:
    """End this browser's session."""
    browser.log_out()


@door.post("/join", status_code=201)
def join(
    request: Request,
    site: Site,
    browser: Browser,
    guesses: Annotated[Guesses, Depends(_guesses)],
    asked: Joining,
) -> Keyed:
    """Make an account with an invitation. Wrong codes are limited for each network address."""
    address = request.client.host if request.client else ""
    account, key = invitations.join(site.store, guesses, address, asked.invitation, asked.name)
    if asked.cookie:
        browser.log_in(account)
    return keyed(site, shown(site, account), key)


@own.get("/me")
def me(site: Site, account: Member) -> Person:
    """Who you are, and your bots' names."""
    return shown(site, account)


@own.post("/me/key", status_code=201)
def replace_own_key(site: Site, account: Member, browser: Browser) -> Keyed:
    """Make a new key. The old one stops working, and every other browser is logged out."""
    return keyed(site, shown(site, account), browser.replace_key(account))


@own.delete("/me/sessions", status_code=204)
def log_out_everywhere(site: Site, account: Member, browser: Browser) -> None:
    """End all of your browsers' sessions. Your key goes on working."""
    browser.log_out()
    site.store.accounts.drop_sessions(account.id)


@door_pages.get("/login")
def login_page(request: Request, site: Site, visitor: Visitor) -> Response:
    return page(request, "login.html", visitor=visitor, url=site.url)


@door_pages.get("/join")
def join_page(request: Request, visitor: Visitor) -> Response:
    return page(request, "join.html", visitor=visitor)


@own_pages.get("/account")
def account_page(request: Request, site: Site, account: Member) -> Response:
    deadline = site.store.contest.rules().deadline_for(account)
    return page(request, "account.html", me=shown(site, account), deadline=deadline, url=site.url)
