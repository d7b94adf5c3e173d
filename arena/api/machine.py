"""What this machine offers an arena."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from arena.pool.private_redis import installed_server
from arena.sandbox import core_count, isolation
from arena.sandbox.protections import protections


def examine(home: Path) -> dict[str, Any]:
    return {
        "isolation": isolation().value,
        "protections": [asdict(protection) for protection in protections(home)],
        "cores": core_count(),
        "redis": installed_server(),
    }
