"""Small text files, as any editor saves them."""

import codecs
import re
import tomllib

from arena.model import InputError
from arena.model.text import one_line


def decode(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    if b"\0" in content[:2]:
        return content.decode("utf-16-le" if content[0] else "utf-16-be", "replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")


def parse_toml(content: bytes, name: str, example: str) -> dict[str, object]:
    text = re.sub(r"\r\n?", "\n", decode(content)).replace("\N{NO-BREAK SPACE}", " ")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{name} is not valid TOML: {one_line(str(error), 120)}. "
            f"Write one key a line, with text in straight quotes, as in: {example}"
        ) from None
