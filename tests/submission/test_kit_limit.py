import shutil

import pytest

from arena.model import BotError
from arena.resources import BOTS
from arena.submission import check_kit_dependencies, read_submission

JAR = "<dependency><groupId>nuts</groupId><artifactId>acorns</artifactId></dependency>"


@pytest.mark.parametrize(
    ("kit", "file", "before", "extra"),
    [
        ("python", "requirements.txt", "", "acorns\n"),
        ("javascript", "package.json", '"@grpc/grpc-js"', '"long": "npm:acorns@1",'),
        ("javascript", "package-lock.json", '"node_modules/', '"node_modules/acorns": {},'),
        ("go", "go.mod", "require", "require nuts.invalid/acorns v1.0.0\n"),
        ("go", "go.sum", "", "nuts.invalid/acorns v1.0.0 h1:x\n"),
        ("rust", "Cargo.toml", "prost =", 'bytes = { package = "acorns", version = "1" }\n'),
        ("rust", "Cargo.toml", '"codegen"', '"acorns", '),
        ("java", "pom.xml", "<dependency>", JAR),
    ],
)
def test_a_kit_passes_until_it_asks_for_one_more_library(tmp_path, kit, file, before, extra):
    bot = shutil.copytree(BOTS / "kits" / kit, tmp_path / "bot")
    check_kit_dependencies(read_submission(bot))
    text = (bot / file).read_text() if (bot / file).exists() else ""
    (bot / file).write_text(text.replace(before, extra + before, 1))
    with pytest.raises(BotError, match=r"only the starter kits' libraries.*acorns"):
        check_kit_dependencies(read_submission(bot))
