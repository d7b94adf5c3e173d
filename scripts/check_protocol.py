"""Has buf refuse any change to proto/ that would break a bot. It needs npx.

The pinned image must also have all that proto/ has, so that nothing is added and later removed
unnoticed. After an addition, run this with --pin.
"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PINNED = "tests/compatibility/protocol.binpb"


def buf(*words: str) -> bool:
    return not subprocess.run(["npx", "--yes", "@bufbuild/buf@1.76.0", *words], cwd=ROOT).returncode


def main(proto: str, pin: bool) -> str | None:
    if not buf("breaking", proto, "--against", PINNED):
        return "This change to the protocol would break bots: only add to it."
    if pin:
        return None if buf("build", proto, "--exclude-source-info", "-o", PINNED) else "buf failed."
    if not buf("breaking", PINNED, "--against", proto):
        return "The protocol has grown: run python scripts/check_protocol.py --pin."
    return None


if __name__ == "__main__":
    folders = [word for word in sys.argv[1:] if word != "--pin"]
    sys.exit(main(folders[0] if folders else "proto", "--pin" in sys.argv))
