"""The commands for a folder that has its language's own project file."""

import posixpath
import re

from arena.model import BotError, InputError
from arena.submission.bundle import Files
from arena.submission.dependencies import cargo, go, maven
from arena.submission.languages import BINARY, Commands, java_commands


def project_commands(files: Files) -> Commands | None:
    try:
        return _go(files) or _cargo(files) or _maven(files)
    except BotError as error:
        raise InputError(str(error)) from None


def without_build_tool(run: tuple[str, ...], files: Files) -> Commands | None:
    """`cargo run` and `go run .` would compile when a game starts, in a read-only folder."""
    match run:
        case ("go", "run", ".", *arguments):
            pass
        case ("cargo", "run", *rest):
            end = rest.index("--") if "--" in rest else len(rest)
            if set(rest[:end]) - {"--release", "-r", "--quiet", "-q", "--offline", "--locked"}:
                return None
            arguments = rest[end + 1 :]
        case _:
            return None
    project = project_commands(files)
    return (project[0], (*project[1], *arguments)) if project else None


def _go(files: Files) -> Commands | None:
    if go.MANIFEST not in files:
        return None
    folders = {
        posixpath.dirname(path)
        for path, content in files.items()
        if path.endswith(".go")
        and not path.startswith("vendor/")
        and re.search(rb"\bfunc\s+main\s*\(", content)
    }
    candidates = sorted(folders & {"", "bot", "cmd/bot"})[:1] or sorted(folders)
    if len(candidates) != 1:
        return None
    package = f"./{candidates[0]}".rstrip("/")
    return ("go", "build", "-o", BINARY, package), (BINARY,)


def _cargo(files: Files) -> Commands | None:
    if cargo.MANIFEST not in files:
        return None
    if program := cargo.program(files):
        return cargo.BUILD, (program,)
    if any(path.endswith(".rs") for path in files):
        raise InputError(
            "It is not clear which of Cargo.toml's programs is the bot: put a bot.toml in its "
            'folder with a line such as run = "./target/release/mybot".'
        )
    return None


def _maven(files: Files) -> Commands | None:
    paths = [path for path in files if path.endswith(".java") and not path.startswith("src/test/")]
    if maven.MANIFEST not in files or not paths:
        return None
    sources = {path: files[path] for path in paths}
    starts = [path for path in paths if re.search(rb"\bvoid\s+main\s*\(", files[path])]
    main_class = maven.main_class(files)
    if not main_class and len(starts) != 1:
        raise InputError(
            "It is not clear which class starts the bot: name it in pom.xml, "
            "as <properties><main.class>bot.Bot</main.class></properties>."
        )
    class_path = ("src/main/resources", f"{maven.FOLDER}/*")
    build, run = java_commands((starts or paths)[0], sources, class_path)
    return build, (*run[:-1], main_class or run[-1])
