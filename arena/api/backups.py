"""A home as one archive, and back.

Format 1 is a zip file of `backup.json` and the database. Everything else in a home is a cache.
"""

import contextlib
import lzma
import os
import shutil
import zipfile
import zlib
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import msgspec

from arena import __version__
from arena.api.home import Home
from arena.model import ArenaError, InputError
from arena.model.text import one_line
from arena.model.times import now
from arena.store.copies import copy_to, make_ready
from arena.store.database import FILE_NAME
from arena.store.schema import MIGRATIONS

FORMAT = 1
_LABEL, _MAX_LABEL = "backup.json", 4096
# The label is the first member, so even an archive that was cut short shows whose it is.
_NAME_AT = 30
_UNREADABLE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, KeyError, ValueError)


class _Label(msgspec.Struct):
    arena_backup: int
    schema: int = 0
    arena: str = ""
    created_at: str = ""


def usual_name() -> str:
    return f"arena-backup-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"


def write_archive(home: Home, out: IO[bytes], scratch: Path) -> None:
    """`scratch` is an empty folder that nobody else can read."""
    label = _Label(FORMAT, len(MIGRATIONS), __version__, now())
    copy_to(home.store.database, copy := scratch / FILE_NAME)
    copy.chmod(0o600)
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_LABEL, msgspec.json.encode(label))
        archive.write(copy, FILE_NAME)


def backup(home: Home, file: Path | None) -> dict[str, Any]:
    database = home.store.database
    if not database.exists():
        raise InputError(f"There is no arena home in {home.path}: name one with --home.")
    file = file or Path()
    try:
        target = (file / usual_name() if file.is_dir() else file).resolve()
        in_use = {f"{database.path.resolve()}{ending}" for ending in ("", "-wal", "-shm")}
        if str(target) in in_use or (target.exists() and not target.is_file()):
            raise InputError(f"A backup cannot take the place of {target}: name another file.")
        with TemporaryDirectory(prefix=".arena-backup-", dir=target.parent) as scratch:
            draft = Path(scratch, "partial")
            draft.touch(0o600)
            with draft.open("wb") as out:
                write_archive(home, out, Path(scratch))
                out.flush()
                os.fsync(out.fileno())
            draft.replace(target)
    except OSError as error:
        raise InputError(
            f"Cannot write {one_line(str(file), 200)}: {error.strerror}. Name a file in a folder "
            "that has room, and that you can write to."
        ) from None
    return {"file": str(target), "bytes": target.stat().st_size}


def restore(home: Home, file: Path) -> dict[str, Any]:
    """The home appears whole, or stays as it was."""
    shown, is_new = one_line(str(file), 200), not os.path.exists(home.path)
    try:
        source = file.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {shown}: {error.strerror}. Name a backup.") from None
    try:
        with source:
            if not is_new and (not home.path.is_dir() or any(home.path.iterdir())):
                raise InputError(
                    f"{home.path} is not empty, and a restore overwrites nothing: name a new "
                    "folder with --home."
                )
            home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=".arena-restore-", dir=home.path) as scratch:
                label = _unpack(source, Path(scratch), shown)
                Path(scratch, FILE_NAME).rename(home.store.database.path)
    except OSError as error:
        raise InputError(
            f"Cannot restore into {home.path}: {error.strerror}. Choose another with --home."
        ) from None
    finally:
        if is_new:
            with contextlib.suppress(OSError):
                home.path.rmdir()  # Only if nothing came of it.
    return {"home": str(home.path), "created_at": one_line(label.created_at, 40)}


def _unpack(source: IO[bytes], folder: Path, shown: str) -> _Label:
    damaged = InputError(f"{shown} is damaged or incomplete: copy it again, or use another backup.")
    foreign = InputError(f"{shown} is not an arena's backup: name a file that arena backup wrote.")
    looks_ours = source.read(_NAME_AT + len(_LABEL)).endswith(_LABEL.encode())
    try:
        with zipfile.ZipFile(source) as archive:
            with archive.open(_LABEL) as member:
                try:
                    label = msgspec.json.decode(member.read(_MAX_LABEL), type=_Label)
                except msgspec.DecodeError:
                    raise foreign from None
            looks_ours = True
            if label.arena_backup > FORMAT or label.schema > len(MIGRATIONS):
                raise InputError(f"{shown} is from a newer arena: upgrade this one to restore it.")
            if not (size := archive.getinfo(FILE_NAME).file_size):
                raise damaged
            if size > shutil.disk_usage(folder).free:
                raise InputError(f"{shown} needs {size >> 20:,} MB: free some space on the disk.")
            (copy := folder / FILE_NAME).touch(0o600)
            with archive.open(FILE_NAME) as member, copy.open("wb") as out:
                shutil.copyfileobj(member, out)
                out.flush()
                os.fsync(out.fileno())
    except (*_UNREADABLE, RuntimeError):  # The last is for a password, or an unknown method.
        raise (damaged if looks_ours else foreign) from None
    try:
        faults = make_ready(folder)
    except ArenaError:
        raise damaged from None
    if faults:
        raise damaged
    return label
