"""Starting a worker's process, which loads its libraries and then waits for its orders.

A command starts one before it loads its own libraries, so this module imports next to nothing.
"""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator

_spare: list[subprocess.Popen[bytes]] = []


def launch() -> subprocess.Popen[bytes]:
    if _spare:
        return _spare.pop()
    # -P: an author's own random.py, in the current folder, must not be imported.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "arena.pool.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        bufsize=0,
        env=os.environ | {"RQ_KEY_PREFIX": "rq"},
        start_new_session=True,
    )


@contextlib.contextmanager
def head_start() -> Iterator[None]:
    """The next `launch` inside gets a process that was started now."""
    _spare.append(launch())
    try:
        yield
    finally:
        while _spare:
            with _spare.pop() as unused:
                unused.kill()
