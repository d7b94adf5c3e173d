"""A submission that is a folder."""

import os
from collections.abc import Collection
from pathlib import Path

from arena.model import InputError
from arena.model.text import quoted
from arena.submission.entries import File, Link, check_count, clean_path, read_entries
from arena.submission.exclusions import is_clutter, is_left_out, marker_in


def read_folder(top: Path, homes: Collection[Path]) -> tuple[dict[str, bytes], list[str]]:
    """The files, and the paths that were left out. `top` and `homes` are resolved paths."""
    marker = marker_in(os.listdir(top))
    if top in homes or marker in ("arena.sqlite3", ".arena-report"):
        raise InputError(
            f"{quoted(str(top), 200)} is an arena's home or report: "
            "keep the bot in a folder of its own."
        )
    entries: dict[str, File | Link] = {}
    left_out = []
    pending = [top]
    while pending:
        folder = pending.pop()
        names = set(os.listdir(folder))
        for name in sorted(names):
            item = folder / name
            path = item.relative_to(top).as_posix()
            is_folder = item.is_dir()
            inside = os.listdir(item) if is_folder and not is_clutter(name) else ()
            if is_left_out(name, names, inside) or (is_folder and item.resolve() in homes):
                left_out.append(path + "/" * is_folder)
            elif item.is_symlink() and item.exists():
                target = os.path.relpath(item.resolve(), folder)
                entries[clean_path(path)] = Link(Path(target).as_posix())
            elif is_folder:
                pending.append(item)
            elif item.is_file():
                entries[clean_path(path)] = File(item.stat().st_size, item.read_bytes)
            else:  # A socket, a pipe, or a link to nowhere such as an editor's lock.
                left_out.append(path)
            check_count(len(entries))
    return read_entries(entries), left_out
