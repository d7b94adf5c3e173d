"""Remote bots, and the hashes of their tokens."""

from arena.store.database import Database


class Remotes:
    def __init__(self, database: Database) -> None:
        self._db = database

    def names(self) -> list[str]:
        return [name for (name,) in self._db.rows("SELECT name FROM remote_bots ORDER BY name")]

    def add(self, name: str, token_hash: str) -> None:
        self._db.rows("INSERT INTO remote_bots VALUES (?, ?, '')", name, token_hash)

    def set_token(self, name: str, token_hash: str) -> None:
        self._db.rows("UPDATE remote_bots SET token = ? WHERE name = ?", token_hash, name)

    def by_token(self, token_hash: str) -> str | None:
        name: str | None = self._db.value(
            "SELECT name FROM remote_bots WHERE token = ?", token_hash
        )
        return name

    def fingerprint(self, name: str) -> str:
        return self._db.value("SELECT fingerprint FROM remote_bots WHERE name = ?", name) or ""

    def set_fingerprint(self, name: str, fingerprint: str) -> None:
        self._db.rows("UPDATE remote_bots SET fingerprint = ? WHERE name = ?", fingerprint, name)
