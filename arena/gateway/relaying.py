"""The gateway's end of `arena.referee.relay`: it lends each bot to one referee at a time."""

import asyncio
import contextlib
import time

from grpc import StatusCode

from arena.gateway.guest import Guest
from arena.gateway.lobby import Lobby
from arena.referee.relay import HEADER, TERMS, Frame, framed

_TICK = 0.05
_STALL = 0.25  # Waking up this late, the gateway may have cost a bot its move.


class Relays:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby, self._lines = lobby, set[asyncio.StreamWriter]()
        self._ticked, self._stalled = time.monotonic(), 0.0

    def _tick(self) -> None:
        before, self._ticked = self._ticked, time.monotonic()
        if self._ticked - before > _TICK + _STALL:
            self._stalled = self._ticked

    async def watch_for_stalls(self) -> None:
        while True:
            await asyncio.sleep(_TICK)
            self._tick()

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        def pass_on(kind: Frame, body: bytes = b"") -> None:
            if not writer.is_closing():
                writer.write(framed(kind, body))

        self._lines.add(writer)
        with contextlib.suppress(EOFError, ConnectionError), contextlib.closing(writer):
            bundle = (await _read(reader))[1].decode()
            if (guest := self._lobby.guests.get(bundle)) and guest.is_free:
                terms = TERMS.pack(self._lobby.lag_ms, bundle in self._lobby.never_ready)
                guest.sit(pass_on)
                pass_on(Frame.GRANTED, terms)
                try:
                    await self._relay(guest, reader, writer)
                finally:
                    guest.rise()
        self._lines.discard(writer)

    async def _relay(
        self, guest: Guest, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        never_ready, began = self._lobby.never_ready, time.monotonic()
        while True:
            kind, body = await _read(reader)
            if guest.has_been_ready:
                never_ready.discard(guest.bot.bundle)
            if kind is Frame.MESSAGE:
                began = began if guest.is_in_game else time.monotonic()
                guest.tell(body)
            elif kind is Frame.DISMISS:
                if guest.owed == "game_start":
                    never_ready.add(guest.bot.bundle)
                guest.end(StatusCode.ABORTED, body.decode())
                return
            else:
                self._tick()
                if self._stalled > began:
                    return
                writer.write(framed(Frame.VOUCH))

    def cut(self) -> None:
        """Call it before the streams end, so that no referee takes that for a bot's doing."""
        for writer in self._lines:
            writer.close()


async def _read(reader: asyncio.StreamReader) -> tuple[Frame, bytes]:
    kind, length = HEADER.unpack(await reader.readexactly(HEADER.size))
    return Frame(kind), await reader.readexactly(length)
