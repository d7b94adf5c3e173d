"""Holding a bot to the libraries that the starter kits use."""

from arena.model import BotError
from arena.model.text import quoted
from arena.resources import BOTS
from arena.submission.bundle import unpack
from arena.submission.dependencies import cargo, go, maven, npm, pip
from arena.submission.reading import Submission

_MANAGERS = (
    (pip.MANIFEST, pip.names),
    (npm.MANIFEST, npm.names),
    (go.MANIFEST, go.names),
    (cargo.MANIFEST, cargo.names),
    (maven.MANIFEST, maven.names),
)


def check_kit_dependencies(submission: Submission) -> None:
    """Raises BotError if a manifest or lock file names a library that no kit has."""
    files = unpack(submission.bundle)
    for manifest, names in _MANAGERS:
        extra = names(files)
        for found in (BOTS / "kits").glob(f"*/{manifest}") if extra else ():
            kit = {
                path.name: path.read_bytes() for path in found.parent.iterdir() if path.is_file()
            }
            extra -= names(kit)
        if extra:
            shown = ", ".join(map(quoted, sorted(extra)[:5]))
            more = f" and {len(extra) - 5} more" if len(extra) > 5 else ""
            raise BotError(
                f"This arena allows only the starter kits' libraries, and the bot also asks for "
                f"{shown}{more}: remove that from {manifest} and from any lock file."
            )
