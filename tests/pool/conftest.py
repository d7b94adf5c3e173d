import pytest

from tests.pool.scene import Scene


def _scene(folder):
    scene = Scene(folder)
    yield scene
    scene.close()


@pytest.fixture
def here(tmp_path):
    yield from _scene(tmp_path / "here")


@pytest.fixture
def there(tmp_path):
    yield from _scene(tmp_path / "there")
