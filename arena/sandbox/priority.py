"""Making a confined process yield the CPU to everything else."""

import contextlib
import os
import time
from pathlib import Path

from arena.sandbox.process import ConfinedProcess

_PATIENCE_SECONDS = 5


def give_way(process: ConfinedProcess, niceness: int) -> None:
    """Sets the niceness of all its threads and of its autogroup. It can only be raised.

    A confined process leads a session. Where Linux shares the CPU out by session (autogroups), a
    thread's own niceness counts only against the rest of that session, which is to say not at all.
    """
    deadline = time.monotonic() + _PATIENCE_SECONDS
    with contextlib.suppress(OSError):  # It has ended, or this system has no autogroups.
        while not process.ending and time.monotonic() < deadline:
            leader = process._group
            if leader and os.getsid(leader) == leader:
                with contextlib.suppress(PermissionError):  # It is nicer than that already.
                    os.setpriority(os.PRIO_PGRP, leader, niceness)
                with contextlib.suppress(BlockingIOError):  # Linux takes ten of these a second.
                    Path(f"/proc/{leader}/autogroup").write_text(str(niceness))
                    return
            time.sleep(0.005)
