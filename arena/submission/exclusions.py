"""What is no part of a bot, though it lies in the bot's folder."""

from collections.abc import Collection

_CLUTTER = frozenset(
    {
        *(".git", ".hg", ".svn", ".jj", ".idea", ".vscode"),
        *("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"),
        *("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis", ".tox"),
        *(".venv", "node_modules", ".gradle"),
    }
)
# A folder that holds one of these is an arena's home, a report, an environment or a build tree.
_MARKERS = frozenset(
    {"arena.sqlite3", ".arena-report", "pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "CMakeCache.txt"}
)
# These names mean build output only beside the tool's own manifest; elsewhere they may be data.
_OUTPUT_OF = {"target": {"Cargo.toml", "pom.xml"}, "build": {"build.gradle", "build.gradle.kts"}}


def is_clutter(name: str) -> bool:
    return name in _CLUTTER or name.startswith("._")


def marker_in(names: Collection[str]) -> str | None:
    return min(_MARKERS.intersection(names), default=None)


def is_left_out(name: str, beside: Collection[str], inside: Collection[str]) -> bool:
    """Judges a file or folder by its name, its neighbours' names and the names in it."""
    stem, _, suffix = name.rpartition(".")
    return (
        is_clutter(name)
        or marker_in(inside) is not None
        or any(manifest in beside for manifest in _OUTPUT_OF.get(name, ()))
        # A stale object file would look up to date to make.
        or (suffix == "o" and any(f"{stem}.{source}" in beside for source in ("c", "cc", "cpp")))
        or (suffix == "class" and f"{stem.partition('$')[0]}.java" in beside)
    )
