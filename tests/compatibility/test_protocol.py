import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
@pytest.mark.needs("npx")
@pytest.mark.parametrize(
    ("new", "verdict"),
    [
        ("uint32 seed = 5;", ""),
        ("uint32 seed = 15;", "would break bots"),
        ("uint32 luck = 5;", "would break bots"),
        ("uint32 seed = 5; uint32 round = 15;", "--pin"),
    ],
)
def test_the_protocol_is_the_pinned_one_and_any_change_is_noticed(tmp_path, new, verdict):
    (source,) = shutil.copytree(ROOT / "proto", tmp_path / "proto").rglob("*.proto")
    source.write_text(source.read_text().replace("uint32 seed = 5;", new))
    command = [sys.executable, ROOT / "scripts/check_protocol.py", tmp_path / "proto"]
    checked = subprocess.run(command, capture_output=True, text=True)
    assert (checked.returncode, verdict in checked.stderr) == (bool(verdict), True), checked.stderr
