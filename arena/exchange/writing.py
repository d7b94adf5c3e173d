"""Rows into a stream or a file, one at a time."""

import io
import json
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from arena.exchange.spreadsheet import write_csv
from arena.model import InputError
from arena.model.text import one_line, quoted

FORMATS = ("csv", "jsonl")


def format_for(chosen: str | None, path: Path | None) -> str:
    if chosen is None:
        return "jsonl" if path and path.suffix.lower() in (".jsonl", ".ndjson", ".json") else "csv"
    if chosen not in FORMATS:
        raise InputError(f"{quoted(chosen)} is not a format: choose csv or jsonl.")
    return chosen


def write_rows(
    out: TextIO, format: str, columns: Sequence[str], rows: Iterable[dict[str, Any]]
) -> int:
    """Returns the number of rows. `columns` are those of CSV; JSON has every key."""
    if format == "csv":
        return write_csv(out, columns, ([row[column] for column in columns] for row in rows))
    count = 0
    for row in rows:
        out.write(json.dumps(row) + "\n")
        count += 1
    return count


def _open(path: Path, mode: str, shown: Path) -> TextIO:
    try:
        return io.TextIOWrapper(io.BufferedWriter(io.FileIO(path, mode)), "utf-8", newline="")
    except OSError as error:
        name = one_line(str(shown), 200)
        raise InputError(
            f"Cannot write {name}: {error.strerror}. Name a file in a folder that you can write to."
        ) from None


@contextmanager
def whole_file(path: Path) -> Iterator[TextIO]:
    """A file that takes the place of `path` only once all of it is written."""
    if not os.path.isfile(path) and not _is_free(path):  # A pipe or a device is never replaced.
        with _open(path, "w", path) as out:
            yield out
        return
    target = path.resolve()
    draft = target.with_name(f".arena-{secrets.token_hex(6)}.partial")
    out = _open(draft, "x", path)
    try:
        with out:
            if target.exists():
                shutil.copymode(target, draft)
            yield out
            out.flush()
            os.fsync(out.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _is_free(path: Path) -> bool:
    try:
        path.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False
