"""Which of the machine's programs a bot's commands call."""

import posixpath
import re
from collections.abc import Sequence

from arena.model import Recipe
from arena.submission import commands
from arena.submission.bundle import Files
from arena.submission.recipes import MAKEFILES
from arena.submission.toolchains import COMPANIONS, KNOWN_TOOLS

_SHELLS = ("sh", "bash", "dash", "zsh")


def required_tools(recipe: Recipe, files: Files) -> set[str]:
    """Those without which the bot cannot be built or started."""
    names = _called_by(recipe.build, files) | _called_by(recipe.run, files)
    if recipe.build:  # What a build makes may be started by its bare name.
        names -= {
            name for name in recipe.run[:1] if name in recipe.build[1:] and name not in KNOWN_TOOLS
        }
    return with_companions(names)


def mentioned_tools(recipe: Recipe, files: Files) -> set[str]:
    """Those that its scripts and Makefiles may call, or may have a way round."""
    texts = [" ".join((*recipe.build, *recipe.run))]
    for path, content in files.items():
        if posixpath.basename(path) in MAKEFILES:
            texts.append("cc c++ g++")  # make's built-in rules call these.
        elif not (content.startswith(b"#!") or path.endswith((".sh", "package.json"))):
            continue
        texts.append(content[:100_000].decode(errors="replace"))
    return with_companions(KNOWN_TOOLS.keys() & re.findall(r"[\w+]+", " ".join(texts)))


def with_companions(names: set[str]) -> set[str]:
    return names.union(*(COMPANIONS.get(name, ()) for name in names))


def _called_by(command: Sequence[str], files: Files) -> set[str]:
    names, script = set(), commands.shell_line(command) or ""
    if script:
        names.add(command[0])
    if words := commands.first_words(command):
        content = files.get(posixpath.normpath(words[0]))
        if content is not None and words[0] not in KNOWN_TOOLS:
            program = next(iter(commands.interpreter(content)), "")
        else:
            program = words[0]
            content = files.get(posixpath.normpath(words[1])) if words[1:] else None
        if program and ("/" not in program or program.startswith("/")):
            names.add(program)
        if content and posixpath.basename(program) in _SHELLS:
            script += "\n" + content[:100_000].decode(errors="replace")
    return names | (commands.surely_called(script) & KNOWN_TOOLS.keys())
