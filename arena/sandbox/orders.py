"""Which kind of sandbox this machine uses, and the orders that put a command in it."""

import os
import tempfile
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

from arena.model import InputError, MachineError
from arena.sandbox import bubblewrap
from arena.sandbox.confinement import WRITABLE_MB, Confinement
from arena.sandbox.syscalls import syscall_filter
from arena.sandbox.visible import existing, system_paths
from arena.sandbox.warden.kernel import landlock_abi
from arena.sandbox.warden.launch import ENTRY

_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_LONGEST_TEMP_PATH = 60  # A Unix socket's whole path holds about 100 bytes.


class Isolation(StrEnum):
    BUBBLEWRAP = "bubblewrap"
    LANDLOCK = "landlock"
    NONE = "none"


def works(kind: Isolation) -> bool:
    if kind is Isolation.BUBBLEWRAP:
        return not bubblewrap.obstacle()
    return kind is Isolation.NONE or landlock_abi() > 0


def isolation() -> Isolation:
    """The strongest that works here, or the one that ARENA_SANDBOX insists on."""
    wanted = os.environ.get("ARENA_SANDBOX", "").strip().lower()
    if not wanted:
        return next(kind for kind in Isolation if works(kind))
    if wanted not in list(Isolation):
        raise InputError(f"ARENA_SANDBOX must be one of {', '.join(Isolation)}, or unset.")
    if not works(Isolation(wanted)):
        raise MachineError(f"ARENA_SANDBOX asks for {wanted}, which fails here: see arena doctor.")
    return Isolation(wanted)


def try_the_machine() -> None:
    """Finds out now what the first confined process would otherwise wait for."""
    if isolation() is Isolation.BUBBLEWRAP:
        bubblewrap.limits_scratch()


def private_folder() -> Path:
    """A new folder for this user alone, with a path short and plain enough for a socket."""
    usual = tempfile.gettempdir()
    fits = len(usual) <= _LONGEST_TEMP_PATH and usual.isascii() and not set(usual) & set(" %?#:")
    return Path(tempfile.mkdtemp(prefix="arena-", dir=usual if fits else "/tmp"))


def orders_for(
    command: Sequence[str], confinement: Confinement, kind: Isolation, scratch: Path, cgroup: str
) -> dict[str, Any]:
    """Everything the warden needs, in values that `marshal` can carry."""
    home = bubblewrap.SCRATCH if kind is Isolation.BUBBLEWRAP else str(scratch)
    env = {
        "PATH": "/usr/local/bin:/usr/bin:/bin",
        "LANG": "C.UTF-8",
        "HOME": home,
        "TMPDIR": home,
        **confinement.env,
    }
    orders: dict[str, Any] = {
        "command": [*ENTRY, *command],
        "env": env,
        "workdir": str(confinement.workdir),
        "disk": [
            ("scratch", str(scratch), confinement.scratch_mb),
            *(("written", str(folder), WRITABLE_MB) for folder in confinement.writable),
        ],
        "remove": [str(path) for path in (scratch, *confinement.sockets)],
        "cgroup": cgroup,
        "core": confinement.core,
        "memory_mb": confinement.memory_mb,
        "file_mb": WRITABLE_MB if confinement.writable else confinement.scratch_mb * 2,
        "max_tasks": confinement.max_tasks,
        "bubblewrap": b"",
        "landlock": None,
    }
    if kind is Isolation.BUBBLEWRAP:
        orders["command"] = bubblewrap.command(orders["command"], confinement)
        orders["bubblewrap"] = bubblewrap.arguments(confinement, env, scratch)
        orders["filter"] = syscall_filter(namespaces=True, network=confinement.network)
        orders["env"] = {}
    elif kind is Isolation.LANDLOCK:
        shown = [*system_paths(confinement.network), *confinement.readable, confinement.workdir]
        orders["landlock"] = {
            "readable": [*map(str, existing(shown)), "/proc"],
            "writable": [*map(str, existing(confinement.writable)), home, *_DEVICES],
            "sockets": [str(path) for path in confinement.sockets],
            "network": confinement.network,
        }
        orders["filter"] = syscall_filter(
            namespaces=False, network=confinement.network, builds=bool(confinement.writable)
        )
    return orders
