import os

import pytest

from arena.model import BotError, MachineError
from arena.submission.dependencies import pip
from tests.submission.samples import files_holding, folder, output_of, tarred, zipped

BOT = {"bot.py": "import acorns, arena.game; print(acorns.n)", "requirements.txt": "acorns"}


@pytest.fixture
def index(registry, tmp_path, monkeypatch):
    """A wheel and a source archive, which only the user's pip.conf leads to."""
    info = "acorns-1.0.dist-info"
    wheel = {
        "acorns.py": "n = 7",
        f"{info}/METADATA": "Metadata-Version: 2.1\nName: acorns\nVersion: 1.0\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": "",
    }
    zipped(folder(registry.root / "acorns", {}) / "acorns-1.0-py3-none-any.whl", wheel)
    tarred(folder(registry.root / "conkers", {}) / "conkers-1.0.tar.gz", {"c/setup.py": ""})
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    settings = f"[global]\nindex-url = {registry.url_with_password}\nretries = 0\nuser = true\n"
    monkeypatch.setenv(
        "PIP_CONFIG_FILE", str(folder(tmp_path, {"pip.conf": settings}) / "pip.conf")
    )
    return registry


@pytest.mark.slow
def test_a_wheel_is_fetched_once_and_the_password_stays_behind(index, build_bot, tmp_path):
    assert output_of(build_bot(BOT)) == "7"
    index.is_down = True
    spoiler = {"bot.toml": 'build = "echo n = 88 > .python-libraries/acorns.py"'}
    assert output_of(build_bot(BOT | spoiler)) == "88"
    assert output_of(build_bot(BOT | {"requirements.txt": "# Nuts\r\nacorns\r\n"})) == "7"
    assert not files_holding(b"hunter2", tmp_path / "build cache")


@pytest.mark.slow
def test_a_library_without_a_wheel_is_not_even_downloaded(index, build_bot):
    with pytest.raises(BotError, match="could not be fetched") as caught:
        build_bot(BOT | {"requirements.txt": "conkers"})
    assert "No matching distribution found for conkers" in caught.value.output
    assert "/conkers/" in index.requests
    assert not [path for path in index.requests if path.endswith(".tar.gz")]


@pytest.mark.slow
def test_an_index_that_is_down_is_the_machines_fault(index, build_bot):
    index.is_down = True
    with pytest.raises(MachineError, match="could not reach") as caught:
        build_bot(BOT)
    assert "hunter2" not in str(caught.value)


@pytest.mark.slow
def test_an_environment_without_pip_uses_its_pythons_own(index, build_bot, monkeypatch):
    pytest.importorskip("ensurepip")
    monkeypatch.setattr(pip, "find_spec", lambda name: None)
    assert output_of(build_bot(BOT)) == "7"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_requirements_are_read_however_they_were_saved(encoding):
    text = (
        "# Café\r\n\r\nb == 2 \\\r\n  --hash=sha256:ab  # Why\r\n-r more/a.txt\r\nAlternator_Arena"
    )
    files = {"requirements.txt": text.encode(encoding), "more/a.txt": b"a\n-r ../requirements.txt"}
    assert pip.plan(files).manifests == {"requirements.txt": b"a\nb==2 --hash=sha256:ab"}


@pytest.mark.parametrize(
    "line",
    [
        *("-i https://a.invalid", "--extra-index-url=https://a.invalid", "-f .", "-e .", "."),
        *("--no-binary :all:", "a --config-settings=x", "a @ https://a.invalid/a.whl", "a.whl"),
        *("git+https://a.invalid/a", "-r https://a.invalid/r.txt", "-r /etc/a", "-r ../a", "a b"),
        'a; os_name == "${PIP_INDEX_URL}"',
    ],
)
def test_a_requirement_is_a_name_and_versions_and_no_more(line):
    with pytest.raises(BotError, match=r"requirements\.txt"):
        pip.plan({"requirements.txt": line.encode()})
