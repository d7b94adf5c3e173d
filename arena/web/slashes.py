"""An address that leads nowhere with a slash at its end is tried again without."""

from urllib.parse import quote, unquote

from fastapi import Request
from fastapi.responses import RedirectResponse

_AS_SENT = "%!$&'()*+,;=:@"


def without_slash(request: Request) -> RedirectResponse | None:
    """A 307, which keeps the method and the body.

    The target is relative, so it keeps a proxy's scheme, host and path. It starts with "../", so
    nothing in the request can make it name another host.
    """
    path: bytes = request.scope["raw_path"]
    bare = path.rstrip(b"/")
    last = quote(bare.rpartition(b"/")[2], _AS_SENT)
    if bare == path or unquote(last) in ("", ".", ".."):  # Dots would climb out of a proxy's path.
        return None
    query = quote(request.scope["query_string"], _AS_SENT + "/?")
    return RedirectResponse("../" * (len(path) - len(bare)) + last + (query and f"?{query}"))
