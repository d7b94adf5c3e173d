import pytest

from tests.gateway.rig import Gateway


@pytest.fixture
def gateway(arena):
    """Not yet started. It shares its home with `arena`."""
    own = Gateway(arena.home)
    yield own
    own.close()


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """Its home's path is too long for a Unix socket."""
    running = Gateway(tmp_path_factory.mktemp("gateway") / ("long" * 38)).start()
    yield running
    running.close()
