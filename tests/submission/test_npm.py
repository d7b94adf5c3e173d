import json

import pytest

from arena.model import BotError, MachineError
from arena.submission.dependencies import npm
from tests.submission.samples import folder, tarred

SCRIPTS = {"postinstall": "touch ran"}


@pytest.fixture(autouse=True)
def acorns(registry, tmp_path, monkeypatch):
    """One package, which only the user's own .npmrc leads to."""
    package = {"name": "acorns", "version": "1.0.0", "scripts": SCRIPTS}
    contents = {"package/package.json": json.dumps(package), "package/index.js": "exports.n = 7"}
    tarred(folder(registry.root / "files/-", {}) / "acorns.tgz", contents)
    version = package | {"dist": {"tarball": f"{registry.url}/files/-/acorns.tgz"}}
    listing = {"name": "acorns", "versions": {"1.0.0": version}}
    (registry.root / "acorns").write_text(json.dumps(listing))
    (tmp_path / "npmrc").write_text(f"registry={registry.url}\nfetch-retries=0\n")
    monkeypatch.setenv("npm_config_userconfig", str(tmp_path / "npmrc"))
    for name in ("npm_config_registry", "NPM_CONFIG_REGISTRY"):
        monkeypatch.delenv(name, raising=False)


def bot(library):
    return {
        "package.json": json.dumps({"dependencies": {library: "^1.0.0"}, "scripts": SCRIPTS}),
        ".npmrc": "ignore-scripts=false\noffline=true",
        "bot.js": "console.log(require('acorns').n)",
        "bot.toml": 'build = "node bot.js"',
    }


@pytest.mark.needs("npm")
def test_libraries_come_from_the_machines_registry_and_no_script_runs(tmp_path, build_bot):
    program = build_bot(bot("acorns"))
    assert program.build_output.strip() == "7"
    assert not list(tmp_path.rglob("ran"))
    assert tmp_path / "npmrc" not in program.readable


@pytest.mark.needs("npm")
def test_a_lock_file_cannot_choose_the_address(registry, build_bot):
    entry = {"version": "1.0.0", "resolved": f"{registry.url}/elsewhere/-/acorns.tgz"}
    packages = {"": {"dependencies": {"acorns": "^1.0.0"}}, "node_modules/acorns": entry}
    lock = json.dumps({"lockfileVersion": 3, "packages": packages})
    assert build_bot(bot("acorns") | {"package-lock.json": lock}).build_output.strip() == "7"
    assert not [path for path in registry.requests if "elsewhere" in path]


@pytest.mark.needs("npm")
def test_an_unknown_library_is_the_bots_fault(build_bot):
    with pytest.raises(BotError, match="could not be fetched") as caught:
        build_bot(bot("conkers"))
    assert "conkers" in caught.value.output


@pytest.mark.needs("npm")
def test_a_registry_that_is_down_is_the_machines_fault(registry, build_bot):
    registry.is_down = True
    with pytest.raises(MachineError, match="could not reach"):
        build_bot(bot("acorns"))


@pytest.mark.parametrize("version", ["user/repo", "git+ssh://a.invalid/b", "file:../x", "..", 3])
def test_only_published_versions_are_fetched(version):
    package = json.dumps({"dependencies": {"a": version}}).encode()
    with pytest.raises(BotError, match="only published versions"):
        npm.plan({"package.json": package})


def test_a_lock_file_is_followed_but_not_to_a_repository():
    files = {
        "package.json": b'{"dependencies": {"a": ">=1 <2 || 3.x"}}',
        "package-lock.json": b"{}",
    }
    assert npm.plan(files).fetch.command[:2] == ("npm", "ci")
    files["package-lock.json"] = b'{"packages": {"a": {"resolved": "git+ssh://a.invalid/b"}}}'
    with pytest.raises(BotError, match="only published versions"):
        npm.plan(files)


@pytest.mark.parametrize(
    "entry",
    [
        {"version": "https://a.invalid/a.tgz"},
        {"version": "1.0.0", "name": "https://a.invalid/a.tgz#"},
        {"version": "1.0.0", "dependencies": {"b": "https://a.invalid/b.tgz"}},
    ],
)
def test_no_other_field_of_a_lock_file_may_hold_an_address(entry):
    lock = json.dumps({"packages": {"node_modules/a": entry}}).encode()
    with pytest.raises(BotError, match="only published versions"):
        npm.plan({"package.json": b'{"dependencies": {"a": "1"}}', "package-lock.json": lock})
