import pytest

from arena import Arena


@pytest.fixture
def said():
    return []


@pytest.fixture
def api(tmp_path, said):
    with Arena(tmp_path / "home", say=said.append) as arena:
        yield arena
