"""The source of each student's entrant, in a folder named by their handle."""

import os
import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from arena.api.home import Home
from arena.api.students import students
from arena.model import InputError, Tournament
from arena.model.text import one_line
from arena.submission.bundle import Bundle, Files, unpack, write_files


def _sources(home: Home, tournament: Tournament) -> Iterator[tuple[str, Files]]:
    """No files for a student with no entrant, or with one that ran on their own machine."""
    with home.store.database.snapshot():
        everyone = students(home, tournament)
    for student in everyone:
        files: Files = {}
        if student.slot is not None and not (bot := tournament.entrants[student.slot]).remote:
            files = unpack(Bundle(bot.bundle, home.store.bots.bundle(bot.bundle)))
        yield student.account.handle, files


def zip_sources(home: Home, tournament: Tournament, out: IO[bytes]) -> None:
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for handle, files in _sources(home, tournament):
            archive.mkdir(handle, 0o755)
            for path, content in files.items():
                archive.writestr(f"{handle}/{path}", content)


def write_sources(home: Home, tournament: Tournament, out: Path) -> int:
    """Returns the number of students. If anything would be overwritten, nothing is written."""
    count = 0
    try:
        out.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".arena-sources-", dir=out) as staging:
            for handle, files in _sources(home, tournament):
                count += 1
                if _is_free(target := out / handle):
                    Path(staging, handle).mkdir()
                    write_files(files, Path(staging, handle))
                elif not _holds(target, files):
                    raise InputError(
                        f"{target} is there already, with other contents: move it, or choose "
                        "another folder."
                    )
            for folder in list(Path(staging).iterdir()):
                folder.rename(out / folder.name)
    except OSError as error:
        raise InputError(
            f"Cannot write the sources to {one_line(str(out), 200)}: {error.strerror}. "
            "Name a folder that you can write to."
        ) from None
    return count


def _is_free(folder: Path) -> bool:
    if not os.path.lexists(folder):
        return True
    return folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir())


def _holds(folder: Path, files: Files) -> bool:
    """Whether an earlier export wrote it. A marker's notes may have been added since."""
    return folder.is_dir() and all(
        (folder / path).is_file() and (folder / path).read_bytes() == content
        for path, content in files.items()
    )
