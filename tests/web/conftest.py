import pytest

from arena.sandbox import Isolation, isolation
from arena.web.access import SESSION_COOKIE
from tests.web.hosted import Server
from tests.web.unhosted import Site


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture
def server(arena):
    """Not yet started. A test that uses it is slow."""
    if isolation() is not Isolation.BUBBLEWRAP:
        pytest.skip("needs bubblewrap, which is not installed or not allowed")
    hosted = Server(arena)
    yield hosted
    hosted.close()
    assert "Traceback" not in hosted.log, hosted.log


@pytest.fixture
def visit(browser, server):
    """Opens a path in a browser of its own, as the holder of `key`. A page must not throw."""
    contexts, problems = [], []

    def answer(box):
        if box.type != "confirm":
            problems.append(box.message)
        box.accept()

    def open_page(path, key=None):
        context = browser.new_context(base_url=f"{server.url}/")
        contexts.append(context)
        if key:
            context.add_cookies([{"name": SESSION_COOKIE, "value": key, "url": server.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", answer)
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems
