"""A browser's session cookie."""

from dataclasses import dataclass
from typing import Annotated
from urllib.parse import quote, urlsplit

from fastapi import Depends, Request, Response

from arena.accounts import tokens
from arena.model.contest import Account
from arena.web.access import SESSION_COOKIE, cookie_of
from arena.web.hosting import Hosting, Site


@dataclass(frozen=True, slots=True)
class Cookie:
    site: Hosting
    sent: str
    response: Response

    def log_in(self, account: Account) -> None:
        self._set(tokens.start_session(self.site.store, account, self.sent))

    def log_out(self) -> None:
        self._set(tokens.end_session(self.site.store, self.sent))

    def replace_key(self, account: Account) -> str:
        """If this browser was the account's, it alone stays logged in."""
        holder = tokens.holder_of(self.site.store, self.sent)
        key = tokens.replace_key(self.site.store, account)
        if holder and holder.id == account.id:
            self.log_in(account)
        return key

    def _set(self, value: str) -> None:
        address = urlsplit(self.site.url)
        self.response.set_cookie(
            SESSION_COOKIE,
            value,
            max_age=int(tokens.SESSION_LIFE.total_seconds()) if value else 0,
            path=quote(address.path, safe="/%~!$&'()*+=:@") or "/",
            secure=address.scheme == "https",
            httponly=True,
            samesite="lax",
        )


async def _cookie(site: Site, request: Request, response: Response) -> Cookie:
    response.headers["Cache-Control"] = "no-store"
    return Cookie(site, cookie_of(request), response)


Browser = Annotated[Cookie, Depends(_cookie)]
