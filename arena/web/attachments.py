"""Answers that a browser saves as files."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from fastapi import Response
from fastapi.responses import StreamingResponse

from arena.api.home import Home
from arena.model import ArenaError

_CHUNK = 1 << 18


def saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def saved_privately_as(name: str) -> dict[str, str]:
    return saved_as(name) | {"Cache-Control": "no-store"}


def zip_response(home: Home, name: str, write: Callable[[IO[bytes], Path], None]) -> Response:
    """Written whole before any is sent, into a file with no name, so none is ever left behind."""
    try:
        home.cache.mkdir(exist_ok=True)
        file = TemporaryFile(dir=home.cache)  # noqa: SIM115  The response closes it.
        try:
            with TemporaryDirectory(prefix="download-", dir=home.cache) as scratch:
                write(file, Path(scratch))
            file.flush()
        except BaseException:
            file.close()
            raise
    except OSError as error:
        raise ArenaError(f"The server cannot write {name}: {error.strerror}.") from None

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(_CHUNK), b"")

    headers = saved_privately_as(name) | {"Content-Length": str(file.tell())}
    return StreamingResponse(chunks(), headers=headers, media_type="application/zip")
