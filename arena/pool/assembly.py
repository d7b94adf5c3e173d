"""A pool for the length of one run: Redis, this machine's workers, and the dispatcher."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from arena.pool.connection import connect
from arena.pool.crew import Crew
from arena.pool.dispatcher import Dispatcher, Principal
from arena.pool.interrupts import uninterrupted
from arena.pool.leftovers import new_id
from arena.pool.messages import WorkerPresence
from arena.pool.private_redis import STAND_IN_NOTICE, PrivateRedis, installed_server
from arena.pool.queues import RunQueues
from arena.pool.status import Status, snapshots

_PATIENCE_SECONDS = 30.0  # On a shared Redis, where a better equipped worker may yet join.


@dataclass(frozen=True, slots=True)
class Premises:
    queues: RunQueues
    upkeep: Callable[[list[WorkerPresence]], None]  # Call it often, with the workers last seen.


@contextlib.contextmanager
def open_pool(
    principal: Principal, url: str | None, workers: int, cache: Path
) -> Iterator[Dispatcher]:
    name, say, needs_sandbox = principal.tournament.name, principal.say, principal.needs_sandbox
    with open_premises(name, url, workers, cache, say, needs_sandbox=needs_sandbox) as premises:

        def upkeep() -> None:
            premises.upkeep(dispatcher.present)

        patience = _PATIENCE_SECONDS if url else 0.0
        dispatcher = Dispatcher(premises.queues, principal, workers, patience, upkeep)
        yield dispatcher


@contextlib.contextmanager
def open_premises(
    name: str,
    url: str | None,
    workers: int,
    cache: Path,
    say: Callable[[str], None],
    *,
    needs_sandbox: bool = False,
) -> Iterator[Premises]:
    run = new_id()
    chores: list[Callable[[], None]] = []

    def upkeep(present: list[WorkerPresence]) -> None:
        for chore in chores:
            chore()
        publish(Status([queues.presence], present))

    stack = contextlib.ExitStack()
    try:
        if not url:
            if not installed_server():
                say(STAND_IN_NOTICE)
            with uninterrupted():
                server = PrivateRedis()
                stack.callback(server.stop)
            server.await_answer()
            chores.append(server.replace_dead)
            url = server.url
        queues = RunQueues(connect(url), run, name, needs_sandbox=needs_sandbox)
        stack.callback(queues.close)
        crew = Crew(workers, url, str(cache), say, only_run=run)
        stack.callback(crew.stop)
        crew.fill()  # They start up while the first games are planned.
        chores.append(crew.fill)
        publish = stack.enter_context(snapshots(cache, name))
        yield Premises(queues, upkeep)
    finally:
        with uninterrupted():
            stack.close()
