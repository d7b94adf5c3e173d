"""One confined command of a build, and whose fault it is when it fails."""

import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from arena.model import MachineError
from arena.model.text import one_line, quoted
from arena.sandbox import Confinement, Finished, run_confined
from arena.submission.limits import MB
from arena.submission.runtime import Runtime

BUILD_MEMORY_MB = 2048
BUILD_SCRATCH_MB = 1024
BUILD_TASKS = 512


def run_step(
    command: Sequence[str],
    workdir: Path,
    runtime: Runtime,
    timeout: float,
    *,
    env: Mapping[str, str],
    readable: Iterable[Path],
    network: bool = False,
) -> Finished:
    """Only `workdir` can be written to. Raises MachineError if the disk was full."""
    confinement = Confinement(
        workdir=workdir,
        readable=(*runtime.readable, *readable),
        writable=(workdir,),
        env={**runtime.env, **env},
        network=network,
        memory_mb=BUILD_MEMORY_MB,
        scratch_mb=BUILD_SCRATCH_MB,
        max_tasks=BUILD_TASKS,
    )
    finished = run_confined(runtime.resolve(command), confinement, timeout=timeout)
    if not finished.ok and _disk_was_full(workdir, finished.output):
        raise unusable_disk(workdir, "the disk is full")
    return finished


def unusable_disk(folder: Path, cause: str) -> MachineError:
    return MachineError(
        f"Cannot build in {quoted(str(folder), 200)} ({one_line(cause, 100)}): "
        "make sure that it is writable and has free space."
    )


def _disk_was_full(folder: Path, output: str) -> bool:
    """A build may also fill its scratch folder, which is its own fault."""
    said_full = re.search("no space left on device", output, re.IGNORECASE)
    needed = BUILD_SCRATCH_MB * MB if said_full else MB
    return "Disk quota exceeded" in output or shutil.disk_usage(folder).free < needed
