"""What every package manager's settings have in common: proxies, certificates and passwords."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from arena.submission.bundle import Files
from arena.submission.dependencies.plan import Access

_CERTIFICATES = (
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS"),
    *("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"),
)
_PROXIES = ("http_proxy", "https_proxy", "no_proxy", "all_proxy")
_SANDBOXES_OWN = re.compile(r"/dev\b|/proc\b|/tmp/?$")
_PATH = re.compile(r"""(?:file:(?://)?|(?<![^\s="',|]))(/[^/\s"'<,|][^\s"'<,|]*)""")


def access_with(
    env: Mapping[str, str], mentions: Iterable[object] = (), files: Files | None = None
) -> Access:
    """`env` and the network's variables, with the paths named in them or in `mentions`."""
    network = {k: v for k, v in os.environ.items() if k in _CERTIFICATES or k.lower() in _PROXIES}
    network["NETRC"] = os.environ.get("NETRC") or str(Path.home() / ".netrc")
    env = network | dict(env)
    texts = [str(text) for text in (*env.values(), *mentions)]
    paths = [text for text in texts if re.match(r"/[^/]", text)]  # A whole value may have spaces.
    paths += [path for text in texts for path in _PATH.findall(text)]
    shown = [path for path in paths if os.path.exists(path) and not _SANDBOXES_OWN.match(path)]
    return Access(env, tuple(map(Path, shown)), files or {})


def variables(*prefixes: str) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.startswith(prefixes)}


def text_of(path: Path) -> str:
    return path.read_text(errors="replace") if os.access(path, os.R_OK) else ""


def without_passwords(output: str) -> str:
    """A fetch's output goes to the bot's author, and tools print the URLs that they were given."""
    return re.sub(r"(?<=://)[^/\s]+@", "***@", output)
