"""`arena play`: the page for playing a bot, and nothing else of the site."""

from collections.abc import Callable
from urllib.parse import urlencode

from fastapi import Response
from fastapi.responses import RedirectResponse

from arena.api.home import Home
from arena.api.roster import Roster
from arena.contest.play.opponents import word_for
from arena.contest.play.parlour import Parlour
from arena.contest.play.view import positions_along
from arena.model import InputError, NotFoundError
from arena.web import listening
from arena.web.access import Access, routes_for
from arena.web.app import create_app
from arena.web.hosting import Hosting
from arena.web.routes.play import routers
from arena.web.routes.server import asset


def play(
    home: Home, word: str, size: str | None, port: int, announce: Callable[[str], None]
) -> None:
    """Until it is interrupted. `word` is from the command line, so it may be a path."""
    start = positions_along(size or "8x8", [])[0]
    try:
        listener = listening.listen("localhost", port)
    except InputError as error:  # This command has no --host.
        raise InputError(str(error).replace(" or --host", "")) from None
    with listener:
        bot = Roster(home).find(word, draft=True)
        if bot.remote:
            raise InputError(f"{bot.label} runs on its author's machine: choose another bot.")
        home.prepare()
        query = {"bot": word_for(bot, word)}
        if size:
            query["size"] = f"{start.width}x{start.height}"
        path = f"play?{urlencode(query, safe='@')}"
        url = f"http://localhost:{listener.getsockname()[1]}"

        rest = routes_for(Access.ANYONE)
        rest.get("/assets/{name:path}")(asset)

        @rest.get("/{elsewhere:path}")
        def front(elsewhere: str) -> Response:
            """The site's error page would link to pages that are not here."""
            if elsewhere.startswith("api/"):
                raise NotFoundError("There is nothing at this address.")
            return RedirectResponse(f"/{path}")

        app = create_app(Hosting(home, url), [*routers(Access.ANYONE), rest], listening.LOCAL_NAMES)
        parlour = app.state.parlour = Parlour(home, bot)
        announce(f"{url}/{path}")
        try:
            listening.run(app, listener)
        finally:
            parlour.bench.clear()
