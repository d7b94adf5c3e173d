import pytest

from arena.model import InputError
from arena.submission import read_submission
from tests.submission.samples import folder, tarred

MAIN = "int main() {}"


def recipe_of(path, files):
    return read_submission(folder(path, files)).recipe


def test_a_name_is_guessed_and_made_to_fit(tmp_path, monkeypatch):
    oak = folder(tmp_path / "Café Bot (2)", {"My Oak.py": ""})
    monkeypatch.chdir(oak)
    paths = [oak.relative_to(oak), oak / "My Oak.py", tarred(tmp_path / "Elm.tar.gz", {"a.py": ""})]
    assert [read_submission(path).name for path in paths] == ["cafe-bot-2", "my-oak", "elm"]


@pytest.mark.parametrize(
    ("files", "run"),
    [
        ({"bot.py": "", "main.py": "", "search.py": ""}, "python bot.py"),
        ({"main.py": "", "search.py": ""}, "python main.py"),
        ({"oak.py": "if __name__ == '__main__': 1", "search.py": ""}, "python oak.py"),
        ({"bot.py": "", "tune.py": "if __name__ == '__main__': 1"}, "python bot.py"),
        ({"bot.py": "", "plot.sh": "#!/bin/sh"}, "python -P bot.py"),
        ({"package.json": '{"scripts": {"start": "node a.js 4"}}', "a.js": ""}, "node a.js 4"),
        ({"package.json": '{"main": "b.js"}', "a.js": "", "b.js": ""}, "node b.js"),
        ({"Makefile": "oak: a.c\n\tcc -o oak a.c", "a.c": MAIN}, "./oak"),
        ({"Makefile": "BIN := oak\n.PHONY: all\nall: $(BIN)\n", "a.c": MAIN}, "./oak"),
        ({"Makefile": "all:\n\tcc -o oak a.c", "a.c": MAIN}, "./oak"),
        ({"Makefile": "test:\n\tpytest", "bot.py": ""}, "python -P bot.py"),
        ({"go.mod": "", "cmd/oak/a.go": "func main() {}", "b.go": ""}, "./bot.out"),
        ({"Cargo.toml": 'package.name = "oak"', "src/main.rs": ""}, "./target/release/oak"),
        ({"Cargo.toml": 'package.name = "oak"', "src/bin/elm.rs": ""}, "./target/release/elm"),
        ({"oak": "#!/bin/sh", "README": ""}, "./oak"),
        ({"a.java": "package x.y;\nclass Oak { void main() {} }"}, "java -cp .classes x.y.Oak"),
    ],
)
def test_how_a_folder_starts_is_guessed(tmp_path, files, run):
    assert " ".join(recipe_of(tmp_path, files).run) == run


@pytest.mark.parametrize(
    "files",
    [{"a.py": "", "b.py": ""}, {"notes.txt": ""}, {"a.c": MAIN, "bot.toml": 'build = "cc a.c"'}],
)
def test_what_cannot_be_guessed_is_asked_for(tmp_path, files):
    with pytest.raises(InputError, match='run = "'):
        recipe_of(tmp_path, files)


@pytest.mark.parametrize(
    ("files", "protocol"),
    [
        ({"a.py": "from arena.sdk import run"}, "grpc"),
        ({"a.py": "\ufefffrom arena import sdk"}, "grpc"),
        ({"a.py": "import sys, grpc"}, "grpc"),
        ({"a.py": "# needs no import grpc\nfrom arena.game import Position"}, "stdio"),
        ({"a": "#!/usr/bin/env python3\nimport arena.sdk"}, "grpc"),
        ({"a.js": "require('@grpc/grpc-js')"}, "grpc"),
        ({"bot.c": MAIN, "tune.py": "import arena"}, "stdio"),
        ({"a.py": "import grpc", "bot.toml": 'protocol = "stdio"'}, "stdio"),
    ],
)
def test_a_bot_speaks_stdio_unless_it_imports_the_sdk_or_grpc(tmp_path, files, protocol):
    assert recipe_of(tmp_path, files).protocol == protocol


def test_a_native_build_is_optimised_and_leaves_other_programs_out(tmp_path):
    build = recipe_of(tmp_path, {"bot.c": MAIN, "rules.c": "", "perft.c": MAIN}).build
    assert {"-O2", "bot.c", "rules.c"} <= set(build)
    assert "perft.c" not in build


def test_an_empty_build_is_not_guessed(tmp_path):
    files = {"Makefile": "oak:", "bot.toml": 'run = "./oak"'}
    assert recipe_of(tmp_path, files).build == ("make",)
    assert recipe_of(tmp_path, {"bot.toml": 'run = "./oak"\nbuild = ""'}).build == ()


@pytest.mark.parametrize(
    ("files", "run"),
    [
        ({"go.mod": "", "a.go": "func main() {}"}, "go run . --depth 4"),
        ({"Cargo.toml": 'package.name = "a"', "src/main.rs": ""}, "cargo run -r -- --depth 4"),
    ],
)
def test_a_bot_that_its_build_tool_starts_is_built_beforehand(tmp_path, files, run):
    recipe = recipe_of(tmp_path, files | {"bot.toml": f'run = "{run}"'})
    assert recipe.build[:2] == (run.split()[0], "build")
    assert recipe.run[1:] == ("--depth", "4")
