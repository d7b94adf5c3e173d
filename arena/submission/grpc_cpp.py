"""gRPC for C++, which comes from the system and not from a manifest."""

import re
import shutil
import subprocess

from arena.model import MachineError, Recipe
from arena.submission.bundle import Files
from arena.submission.recipes import MAKEFILES

_PROGRAMS = ("protoc", "grpc_cpp_plugin", "pkg-config")
_INSTALL = (
    "'apt install libgrpc++-dev libprotobuf-dev protobuf-compiler-grpc pkg-config' "
    "or 'brew install grpc pkg-config'"
)


def check_grpc_installed(recipe: Recipe, files: Files) -> None:
    """Raises MachineError if the bot's build calls for a part of gRPC that this machine lacks."""
    makefiles = [
        files[name][:100_000].decode(errors="replace") for name in MAKEFILES if name in files
    ]
    text = re.sub("#.*", "", "\n".join([*recipe.build, *makefiles]))
    words = set(re.findall(r"[\w+-]+", text))
    if not (recipe.build and words & {"grpc++", "-lgrpc++"}):
        return
    missing = [name for name in _PROGRAMS if name in words and not shutil.which(name)]
    if shutil.which("pkg-config") and not _has_library():
        missing.append("grpc++")
    if missing:
        raise MachineError(
            f"The bot needs gRPC for C++, and this machine lacks {', '.join(missing)}: install it "
            f"({_INSTALL}), or start from a kit that needs only the compiler, with "
            "'arena new cpp DIR --protocol stdio'."
        )


def _has_library() -> bool:
    command = ["pkg-config", "--exists", "grpc++"]
    return subprocess.run(command, capture_output=True, cwd="/").returncode == 0
