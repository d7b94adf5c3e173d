import pytest

from arena.model import InputError
from arena.submission import read_submission
from arena.submission.manifest import Manifest, parse_manifest
from tests.submission.samples import folder

CLEAN = 'name = "oak"\nauthor = "Équipe"\nbuild = "make"\nrun = "./oak -d 4"\nprotocol = "grpc"\n'


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(code) for code in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        CLEAN.replace("\n", "\r\n\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace('name = "oak"', 'Name = "Oak"').replace("grpc", "gRPC").encode(),
        CLEAN.replace('"./oak -d 4"', '["./oak", "-d", 4]').encode(),
        CLEAN.replace(" =", "\xa0=").encode(),
        b"[bot]\n" + CLEAN.encode(),
    ],
)
def test_a_manifest_reads_the_same_however_it_was_saved(content):
    expected = Manifest("oak", "Équipe", ("make",), ("./oak", "-d", "4"), "grpc")
    assert parse_manifest(content) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('biuld = "make"', "Did you mean 'build'"),
        ('command = "x"', "Did you mean 'run'"),
        ('protocol = "stdin"', "Did you mean 'stdio'"),
        ('name = "my bot"', "my-bot"),
        ("name = 3", "text in quotes"),
        ("run = python bot.py", "line 1"),
        ('run = "a \'b"', "unclosed quote"),
        ('run = " "', "empty"),
        ("run = [true]", "list of arguments"),
        ('run = "a\\u0000"', "NUL"),
        ('run = "a"\nRUN = "b"', "twice"),
        ("[build]\nx = 1\n[other]", "command line|no sections"),
        pytest.param("#" * 20_000, "16 KB", id="huge"),
        pytest.param("run = " + "[" * 5000, "not valid TOML", id="deep"),
    ],
)
def test_a_mistake_is_named_with_its_cure(text, words):
    with pytest.raises(InputError, match=words):
        parse_manifest(text.encode())


def test_the_manifest_names_the_bot_whatever_the_case_of_its_own_name(tmp_path):
    submission = read_submission(folder(tmp_path, {"Bot.TOML": CLEAN}))
    assert (submission.name, submission.author) == ("oak", "Équipe")
