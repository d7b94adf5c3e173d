"""Finished builds on disk, shared by processes that may be killed at any moment.

Each try at a bundle and recipe has a folder of its own, so that nothing left of a killed try can
write into a later one. A try counts once its record exists, which the bot's commands cannot reach.
"""

import fcntl
import hashlib
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

_FORMAT = 2
_RECORD = "build.json"


@dataclass(frozen=True, slots=True)
class Record:
    required: tuple[str, ...]
    toolchain: dict[str, str | None]  # Each tool's identity; None for one that was absent.
    run: tuple[str, ...]
    output: str


def user_cache() -> Path:
    """Where builds are kept when they belong to no home."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "alternator-arena")


def shelf_for(cache: Path, *inputs: object) -> Path:
    """The folder for all builds from these inputs."""
    key = ascii((_FORMAT, *inputs))
    return cache / hashlib.sha256(key.encode()).hexdigest()[:24]


def finished_builds(shelf: Path) -> Iterator[tuple[Path, Record]]:
    for path in sorted(shelf.glob(f"*/{_RECORD}")):
        try:
            yield path.parent, msgspec.json.decode(path.read_bytes(), type=Record)
        except (msgspec.DecodeError, FileNotFoundError):
            continue


@contextmanager
def locked(shelf: Path) -> Iterator[None]:
    shelf.mkdir(parents=True, exist_ok=True)
    with (shelf / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextmanager
def new_try(shelf: Path) -> Iterator[Path]:
    """An empty folder, removed again on failure. The caller holds the lock."""
    finished = {folder for folder, _ in finished_builds(shelf)}
    for folder in shelf.iterdir():
        if folder.is_dir() and folder not in finished:
            remove_tree(folder)
    folder = Path(tempfile.mkdtemp(prefix="", dir=shelf))
    try:
        yield folder
    except BaseException:
        remove_tree(folder)
        raise


def finish(folder: Path, record: Record) -> None:
    draft = folder / f"{_RECORD}.part"
    draft.write_bytes(msgspec.json.encode(record))
    draft.rename(folder / _RECORD)


def remove_tree(folder: Path) -> None:
    """Also removes the read-only folders that some build tools leave."""
    for parent, names, _ in os.walk(folder):
        for name in names:
            if not (path := Path(parent, name)).is_symlink():
                path.chmod(stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)
