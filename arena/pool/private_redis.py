"""A Redis of the run's own, on a Unix socket. It dies with its director, however that dies."""

import os
import secrets
import shutil
import sys
import time
from pathlib import Path

from redis import RedisError

from arena.model import ArenaError
from arena.model.text import one_line
from arena.pool.connection import client
from arena.pool.interrupts import uninterrupted
from arena.sandbox import ConfinedProcess, Confinement, Isolation, private_folder

STAND_IN_NOTICE = (
    "Using a slower built-in stand-in for Redis. For the real one: apt install redis-server, "
    "brew install redis, or conda install -c conda-forge redis-server."
)
_START_SECONDS = 20
_UNLIMITED = 1 << 20


def installed_server() -> str | None:
    return shutil.which("redis-server") or shutil.which("valkey-server")


class PrivateRedis:
    def __init__(self) -> None:
        self._folder, self._password = private_folder(), secrets.token_hex(16)
        self._socket = self._folder / "redis"
        # The password is for kernels whose Landlock cannot keep a bot from a socket.
        self.url = f"unix://:{self._password}@{self._socket}"
        self._process = self._start()

    def _command(self) -> list[str]:
        if not (server := installed_server()):
            return [sys.executable, "-P", "-m", "arena.pool.embedded", str(self._socket)]
        settings = self._folder / "redis.conf"
        settings.write_text(
            f'port 0\nunixsocket "{self._socket}"\nrequirepass {self._password}\nsave ""\n'
        )
        return [server, str(settings)]

    def _start(self) -> ConfinedProcess:
        leash = Confinement(
            workdir=Path("/"),
            sockets=(self._folder,),
            env={**os.environ, "PASSWORD": self._password},
            memory_mb=_UNLIMITED,
            max_tasks=_UNLIMITED,
        )
        return ConfinedProcess(self._command(), leash, kind=Isolation.NONE)

    def await_answer(self) -> None:
        process = self._process
        deadline = time.monotonic() + _START_SECONDS
        with client(self.url) as redis:
            while not process.wait(0.01) and time.monotonic() < deadline:
                try:
                    redis.ping()
                    return
                except RedisError:
                    continue
        words = one_line("".join(entry.text for entry in process.take_log())[-300:], 300)
        raise ArenaError(f"Redis did not start ({words}): mend it, or name one with --redis URL.")

    def replace_dead(self) -> None:
        """An empty server at the same address is enough: the store knows what is left to play."""
        if self._process.ending:
            with uninterrupted():
                self._process.kill()
                self._folder.mkdir(mode=0o700)
                self._process = self._start()
            self.await_answer()

    def stop(self) -> None:
        self._process.kill()
