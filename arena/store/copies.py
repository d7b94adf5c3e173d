"""A whole database as one file, taken while it is in use."""

from pathlib import Path

from arena.store.database import Database


def copy_to(database: Database, file: Path) -> None:
    """As it was at one moment. Writers are not held up, and deleted rows are left behind."""
    database.rows("VACUUM INTO ?", str(file.absolute()))


def make_ready(folder: Path) -> list[str]:
    """Readies the copy in `folder` to be a home's database, and returns what is wrong with it."""
    database = Database(folder)
    try:
        database.rows("PRAGMA journal_mode = WAL")  # A copy is made without it.
        return database.faults()
    finally:
        database.close()
