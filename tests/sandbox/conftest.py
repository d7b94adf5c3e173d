import pytest

from tests.sandbox.confined import SANDBOXES, choose


@pytest.fixture(params=SANDBOXES)
def sandbox(request, monkeypatch):
    choose(request.param, monkeypatch)
    return request.param


@pytest.fixture(params=[*SANDBOXES, "none"])
def any_isolation(request, monkeypatch):
    choose(request.param, monkeypatch)
    return request.param


@pytest.fixture
def workdir(tmp_path):
    (folder := tmp_path / "bot").mkdir()
    (folder / "weights").write_text("1 2 3")
    return folder
