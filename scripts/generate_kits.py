"""Write the Go and Java kits' generated code from proto/, or with --check fail when it is stale.

The other kits generate theirs when they are built. Needs `go` and `mvn`, which fetch the
generators at the versions of the libraries that the kits' go.mod and pom.xml name.
"""

import os
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROTO = ROOT / "proto/arena/protocol/v1/referee.proto"
KITS = ROOT / "bots/kits"
GO_GRPC_GENERATOR = "google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.5.1"
MAVEN_COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"
GENERATED = ("go/wire", "java/src/main/java/arena")


def version_of(library: str, manifest: str) -> str:
    found = re.search(rf"{library}\b\D+([\d.]+)", (KITS / manifest).read_text())
    assert found, f"{manifest} does not name {library}"
    return found[1]


def maven_program(artifact: str, version: str, tools: Path) -> Path:
    system = "osx" if sys.platform == "darwin" else "linux"
    processor = "x86_64" if platform.machine() == "x86_64" else "aarch_64"
    wanted = f"-Dartifact={artifact}:{version}:exe:{system}-{processor}"
    subprocess.run(
        ["mvn", "-B", "-q", MAVEN_COPY, wanted, f"-DoutputDirectory={tools}"], check=True
    )
    (program,) = tools.glob(f"{artifact.partition(':')[2]}-{version}-*.exe")
    program.chmod(0o755)
    return program


def generate(tools: Path, out: Path) -> None:
    protobuf = version_of("protobuf-javalite", "java/pom.xml")
    protoc = maven_program("com.google.protobuf:protoc", protobuf, tools)
    grpc = version_of("grpc-stub", "java/pom.xml")
    java_plugin = maven_program("io.grpc:protoc-gen-grpc-java", grpc, tools)
    go_protobuf = version_of("google.golang.org/protobuf", "go/go.mod")
    go_generator = f"google.golang.org/protobuf/cmd/protoc-gen-go@v{go_protobuf}"
    for package in (go_generator, GO_GRPC_GENERATOR):
        subprocess.run(
            ["go", "install", package], env=os.environ | {"GOBIN": str(tools)}, check=True
        )

    go, java = out / "go/wire", out / "java/src/main/java"
    go.mkdir(parents=True)
    java.mkdir(parents=True)
    go_options = f"paths=source_relative,M{PROTO.name}=bot/wire"
    arguments = [
        f"--plugin={tools / 'protoc-gen-go'}",
        f"--plugin={tools / 'protoc-gen-go-grpc'}",
        f"--plugin=protoc-gen-grpc-java={java_plugin}",
        f"--go_out={go_options}:{go}",
        f"--go-grpc_out={go_options}:{go}",
        f"--java_out=lite:{java}",
        f"--grpc-java_out=lite,@generated=omit:{java}",
    ]
    subprocess.run([protoc, *arguments, PROTO.name], cwd=PROTO.parent, check=True)


def generated_files(kits: Path) -> dict[Path, bytes]:
    files = (file for folder in GENERATED for file in (kits / folder).rglob("*") if file.is_file())
    return {KITS / file.relative_to(kits): file.read_bytes() for file in files}


def main() -> None:
    with tempfile.TemporaryDirectory() as tools, tempfile.TemporaryDirectory() as out:
        generate(Path(tools), Path(out))
        fresh = generated_files(Path(out))
    committed = generated_files(KITS)
    for path in sorted(fresh | committed):
        if fresh.get(path) == committed.get(path):
            continue
        if "--check" in sys.argv:
            sys.exit(f"{path.relative_to(ROOT)} is stale: run python scripts/generate_kits.py")
        if path in fresh:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(fresh[path])
        else:
            path.unlink()


if __name__ == "__main__":
    main()
