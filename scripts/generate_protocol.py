"""Write arena/protocol/ from proto/, or with --check fail when it is stale.

Generated code refuses a grpcio or protobuf older than its generator, so the generator is the
oldest one that pyproject.toml allows, installed in a throwaway environment.
"""

import subprocess
import sys
import tempfile
import venv
from pathlib import Path

GENERATOR = "grpcio-tools==1.66.2"
ROOT = Path(__file__).resolve().parent.parent


def generate(scratch: Path) -> dict[Path, bytes]:
    venv.create(scratch / "venv", with_pip=True)
    python = scratch / "venv" / "bin" / "python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", GENERATOR], check=True)
    out = scratch / "out"
    out.mkdir()
    outputs = [f"--{kind}_out={out}" for kind in ("python", "pyi", "grpc_python")]
    sources = sorted((ROOT / "proto").rglob("*.proto"))
    subprocess.run(
        [python, "-m", "grpc_tools.protoc", f"-I{ROOT / 'proto'}", *outputs, *sources], check=True
    )
    return {ROOT / file.relative_to(out): file.read_bytes() for file in out.rglob("*.py*")}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        generated = generate(Path(scratch))
    for path, content in generated.items():
        if "--check" not in sys.argv:
            path.write_bytes(content)
        elif not path.exists() or path.read_bytes() != content:
            sys.exit(f"{path.relative_to(ROOT)} is stale: run python scripts/generate_protocol.py")


if __name__ == "__main__":
    main()
