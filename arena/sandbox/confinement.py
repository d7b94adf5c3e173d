"""What a confined process may see and use."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

MAX_TASKS = 128  # Processes and threads together.
MAX_OUTPUT_MB = 64  # Per game or build.
SCRATCH_MB = 64
WRITABLE_MB = 4096  # In each writable folder.


@dataclass(frozen=True, slots=True)
class Confinement:
    """The system's programs and libraries are always visible; nothing else is unless named here.

    Paths are the same inside and outside. HOME and TMPDIR are a private scratch folder.
    """

    workdir: Path  # Read-only unless it is also in `writable`.
    readable: tuple[Path, ...] = ()  # Those that do not exist are passed over.
    writable: tuple[Path, ...] = ()
    sockets: tuple[Path, ...] = ()  # Folders of Unix sockets for it to use; removed when it ends.
    env: Mapping[str, str] = field(default_factory=dict)  # Nothing else is inherited.
    network: bool = False
    memory_mb: int = 512
    scratch_mb: int = SCRATCH_MB
    max_tasks: int = MAX_TASKS
    core: int | None = None  # The one CPU it may use.
