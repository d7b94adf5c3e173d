"""What a package manager has to do for a bot, as values. `arena.submission.stock` does it."""

import posixpath
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from arena.model import BotError
from arena.model.text import quoted
from arena.submission.bundle import Files


@dataclass(frozen=True, slots=True)
class Access:
    """The machine's settings for a package manager. They may hold credentials."""

    env: Mapping[str, str]
    readable: tuple[Path, ...]
    files: Files = field(default_factory=dict)  # Put beside the manifests while the fetch runs.


@dataclass(frozen=True, slots=True)
class Fetch:
    """The one step that has the network and the machine's settings."""

    manager: str
    command: tuple[str, ...]
    kept: tuple[str, ...]  # The rest of its folder is removed, with any trace of the settings.
    access: Callable[[], Access]
    unreachable: str  # A pattern for output that puts the fault on this machine or its network.
    shown: str = r"(?s).+"  # A pattern for the parts of its output that concern the bot's author.


@dataclass(frozen=True, slots=True)
class Libraries:
    """Each step starts in a folder that holds `manifests` alone, so bots can share the result."""

    tools: tuple[str, ...]
    manifests: Files
    fetch: Fetch | None
    copied: str  # The folder, made by the last step, of which each bot gets a copy.
    compile: tuple[str, ...] = ()
    # For compiling and for the bot's build, from the fetch's folder and the command's own.
    env: Callable[[Path, Path], Mapping[str, str]] = lambda fetched, workdir: {}
    spent: tuple[str, ...] = ()  # Folders that a bot no longer needs once it is built.


def not_published(manifest: str, source: object) -> BotError:
    return BotError(
        f"{manifest} asks for {quoted(str(source))}, but only published versions are fetched: "
        "name one, or copy that code into the bot's folder."
    )


def path_from(manifest: str, target: str) -> str:
    """Where a path that a manifest names is among the bot's files."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(manifest), target))
    if path.partition("/")[0] in ("", ".."):
        raise not_published(manifest, target)
    return path
