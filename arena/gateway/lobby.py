"""The Referee service: admits bots by their tokens, and keeps their streams."""

import asyncio
import contextlib
import logging
from typing import Any

import grpc
from grpc import StatusCode

from arena.api.home import Home
from arena.contest.remote_bots import seat_for
from arena.gateway.guest import Ending, Guest
from arena.model import ArenaError, BotVersion, ForbiddenError, NotFoundError
from arena.pool.remotes import Offer

Call = grpc.aio.ServicerContext[bytes, bytes]
_WRITE_SECONDS = 30
_log = logging.getLogger("arena.gateway")


class Lobby:
    def __init__(self, home: Home) -> None:
        self._home = home
        self.guests: dict[str, Guest] = {}  # By bundle.
        self.never_ready: set[str] = set()  # Those whose last stream was ended for that.
        self.lag_ms = home.store.contest.rules().lag_ms

    def _standing(self, token: str) -> BotVersion | Ending:
        try:
            return seat_for(self._home.store, token)
        except NotFoundError as error:
            return StatusCode.UNAUTHENTICATED, str(error)
        except ForbiddenError as error:
            return StatusCode.PERMISSION_DENIED, str(error)

    async def _admit(self, call: Call) -> Guest:
        metadata: Any = call.invocation_metadata() or ()
        scheme, _, token = str(dict(metadata).get("authorization", "")).partition(" ")
        token = token.strip() if scheme.lower() == "bearer" else ""
        bot = await asyncio.to_thread(self._standing, token)
        if not isinstance(bot, BotVersion):
            await call.abort(*bot)
        if earlier := self.guests.get(bot.bundle):
            await self._review(earlier)  # Its token may just have been replaced.
        if (earlier := self.guests.get(bot.bundle)) and not earlier.has_ended:
            await call.abort(
                StatusCode.ALREADY_EXISTS,
                f"{bot.label} is connected already: stop that one, or replace the token. "
                "A dead connection is noticed within half a minute.",
            )
        guest = self.guests[bot.bundle] = Guest(bot, token, Offer(self._home.cache, bot))
        return guest

    async def play(self, requests: object, call: Call) -> None:
        guest = await self._admit(call)
        _log.info("The remote bot %s has connected.", guest.bot.label)
        listening = asyncio.create_task(_listen(guest, call))
        try:
            await call.send_initial_metadata((("arena-bot", guest.bot.label),))
            while isinstance(item := await guest.outbox.get(), bytes):
                await asyncio.wait_for(call.write(item), _WRITE_SECONDS)
            call.set_code(item[0])
            call.set_details(item[1])
        except (TimeoutError, grpc.aio.BaseError):
            call.set_code(StatusCode.ABORTED)
        finally:
            listening.cancel()
            guest.end(StatusCode.CANCELLED, "")
            if self.guests.get(guest.bot.bundle) is guest:
                del self.guests[guest.bot.bundle]
            _log.info("The remote bot %s has left.", guest.bot.label)

    async def _review(self, guest: Guest) -> None:
        bot = await asyncio.to_thread(self._standing, guest.token)
        if not isinstance(bot, BotVersion):
            guest.end(*bot)
        elif guest.is_overdue:
            guest.end(StatusCode.ABORTED, "The bot never sent an answer that it owed.")
        elif bot != guest.bot and not guest.is_in_game:
            guest.end(StatusCode.ABORTED, f"{bot.label} has been started: connect again.")

    async def review(self) -> None:
        """Catches up with what the site has changed."""
        try:
            self.lag_ms = (await asyncio.to_thread(self._home.store.contest.rules)).lag_ms
            for guest in list(self.guests.values()):
                await self._review(guest)
        except ArenaError as error:
            _log.error("%s", error)


async def _listen(guest: Guest, call: Call) -> None:
    with contextlib.suppress(grpc.aio.BaseError):
        while isinstance(data := await call.read(), bytes) and guest.hear(data):
            pass
    guest.end(StatusCode.OK, "")
