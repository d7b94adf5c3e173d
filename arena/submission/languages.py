"""The languages whose commands can be guessed: one entry each."""

import posixpath
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass

from arena.submission import commands
from arena.submission.bundle import Files

Commands = tuple[tuple[str, ...], tuple[str, ...]]  # Build and run.

BINARY = "./bot.out"


@dataclass(frozen=True, slots=True)
class Language:
    name: str
    suffixes: tuple[str, ...]
    tools: tuple[str, ...]  # A command that starts with one of these is in this language.
    imports_grpc: str  # A pattern for a source file that uses the SDK or gRPC.
    has_main: str  # A pattern for a source file that a program can start in.
    commands: Callable[[str, Files], Commands]  # From the main file and all sources.
    interpreted: bool = False  # Its first tool runs a source file as it is.


def _argument(path: str) -> str:
    return f"./{path}" if path.startswith(("-", "@")) else path


def _python(main: str, sources: Files) -> Commands:
    # With -P, a lone file called random.py does not hide the standard module from itself.
    alone = ("-P",) if len(sources) == 1 else ()
    main = _argument(main)
    return ("python", "-P", "-m", "py_compile", main), ("python", *alone, main)


def _javascript(main: str, sources: Files) -> Commands:
    return ("node", "--check", _argument(main)), ("node", _argument(main))


def _units(main: str, sources: Files, has_main: str) -> list[str]:
    """The main file and the sources that are neither other programs nor included by it."""
    others = (
        path
        for path in sorted(sources)
        if path != main
        and not re.search(has_main.encode(), sources[path])
        and f'"{posixpath.basename(path)}"'.encode() not in sources[main]
    )
    return [_argument(path) for path in (main, *others)]


_C_MAIN = r"\bmain\s*\("
_C_GRPC = r'#\s*include\s*[<"](grpc|[\w/]*\.grpc\.pb\.h)'


def _c(main: str, sources: Files) -> Commands:
    units = _units(main, sources, _C_MAIN)
    return ("cc", "-O2", "-pthread", "-o", BINARY, "-x", "c", *units, "-lm"), (BINARY,)


def _cpp(main: str, sources: Files) -> Commands:
    units = _units(main, sources, _C_MAIN)
    options = ("-O2", "-std=gnu++20", "-pthread")
    return ("c++", *options, "-o", BINARY, "-x", "c++", *units), (BINARY,)


def _go(main: str, sources: Files) -> Commands:
    package = (
        f"./{path}"
        for path in sorted(sources)
        if posixpath.dirname(path) == posixpath.dirname(main) and not path.endswith("_test.go")
    )
    return ("go", "build", "-o", BINARY, *package), (BINARY,)


def _rust(main: str, sources: Files) -> Commands:
    options = ("--edition=2021", "-Copt-level=3", "--crate-name=bot")
    return ("rustc", *options, "-o", BINARY, _argument(main)), (BINARY,)


def java_commands(main: str, sources: Files, class_path: tuple[str, ...] = ()) -> Commands:
    text = re.sub(r"(?s)//[^\n]*|/\*.*?(\*/|\Z)", "", sources[main].decode(errors="replace"))
    package = re.search(r"\bpackage\s+([\w.]+)\s*;", text)
    stem = posixpath.splitext(posixpath.basename(main))[0]
    outer = re.findall(
        r"(?m)^(?:public |final ){0,2}(?:class|record|enum) +(\w+)",
        re.split(r"void\s+main\b", text)[0],
    )
    main_class = (f"{package[1]}." if package else "") + (outer[-1] if outer else stem)
    libraries = ("-cp", ":".join(class_path)) if class_path else ()
    javac = ("javac", *libraries, "-encoding", "UTF-8", "-d", ".classes")
    build = (*javac, *map(_argument, sorted(sources)))
    public = re.search(r"(?m)^public +(?:final +)?(?:class|record|enum) +(\w+)", text)
    if len(sources) == 1 and public and public[1] != stem:
        # `java FILE` runs it under any name, but javac wants the public class's.
        copy = f".classes/{public[1]}.java"
        steps = (("mkdir", "-p", ".classes"), ("cp", _argument(main), copy), (*javac, copy))
        build = commands.from_line(" && ".join(map(shlex.join, steps)))
    return build, ("java", "-cp", ":".join((".classes", *class_path)), main_class)


LANGUAGES = (
    Language(
        name="python",
        suffixes=(".py",),
        tools=("python",),
        imports_grpc=r"(?m)^[ \t]*(from +|import +([\w., ]{1,200}, ?)?)(arena(?!\.game)|grpc)\b",
        has_main=r"__name__\s*==\s*.__main__",
        commands=_python,
        interpreted=True,
    ),
    Language(
        name="javascript",
        suffixes=(".js", ".mjs", ".cjs"),
        tools=("node", "npm"),
        imports_grpc=r"""(require\(|import\(|from)\s*["'](@grpc/|grpc["'])""",
        has_main=r"\A#!",
        commands=_javascript,
        interpreted=True,
    ),
    Language(
        name="c",
        suffixes=(".c",),
        tools=("cc", "gcc", "clang"),
        imports_grpc=_C_GRPC,
        has_main=_C_MAIN,
        commands=_c,
    ),
    Language(
        name="cpp",
        suffixes=(".cpp", ".cc", ".cxx"),
        tools=("c++", "g++", "clang++"),
        imports_grpc=_C_GRPC,
        has_main=_C_MAIN,
        commands=_cpp,
    ),
    Language(
        name="go",
        suffixes=(".go",),
        tools=("go",),
        imports_grpc=r'"google\.golang\.org/grpc',
        has_main=r"\bfunc\s+main\s*\(",
        commands=_go,
    ),
    Language(
        name="rust",
        suffixes=(".rs",),
        tools=("rustc", "cargo"),
        imports_grpc=r"\b(tonic|grpcio)::",
        has_main=r"\bfn\s+main\s*\(",
        commands=_rust,
    ),
    Language(
        name="java",
        suffixes=(".java",),
        tools=("javac", "java"),
        imports_grpc=r"\bimport\s+io\.grpc\b",
        has_main=r"\bvoid\s+main\s*\(",
        commands=java_commands,
    ),
)


def language_of(path: str) -> Language | None:
    return next((each for each in LANGUAGES if path.lower().endswith(each.suffixes)), None)
