import pytest

from arena.sandbox import freezer
from arena.submission import Builder
from tests.referee.club import Club


@pytest.fixture(scope="session")
def puppet_builder(tmp_path_factory):
    return Builder(tmp_path_factory.mktemp("builds"))


@pytest.fixture
def club(puppet_builder):
    club = Club(puppet_builder)
    yield club
    club.close()


@pytest.fixture(params=["grpc", "stdio"])
def protocol(request):
    return request.param


@pytest.fixture
def no_freezer(monkeypatch):
    monkeypatch.setattr(freezer, "delegated", lambda: False)
