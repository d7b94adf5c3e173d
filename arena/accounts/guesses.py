"""The limit on wrong invitation codes.

A lecture hall is one address. So a code that has once been right from an address stays usable from
it, however much one person there mistypes or guesses.
"""

import ipaddress
import threading
import time
from collections.abc import Callable

from arena.model import LimitError
from arena.model.text import duration

BURST = 30
SECONDS_EACH = 5.0
_REMEMBERED = 10_000


def _network(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to choose from."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


class Guesses:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._forgiven_at: dict[str, float] = {}
        self._known: set[tuple[str, str]] = set()

    def spend(self, address: str, code: str) -> None:
        """Call it before a code is looked up, so that guesses sent together all count."""
        network, moment = _network(address), self._clock()
        with self._lock:
            if (network, code) in self._known:
                return
            forgiven_at = max(self._forgiven_at.get(network, moment), moment) + SECONDS_EACH
            if (wait := forgiven_at - moment - BURST * SECONDS_EACH) > 1e-6:
                raise LimitError(
                    f"Too many wrong codes have come from your network: wait {duration(wait)}, or "
                    "use the invitation's link, which always works.",
                    wait,
                )
            self._forgiven_at.pop(network, None)
            self._forgiven_at[network] = forgiven_at
            if len(self._forgiven_at) > _REMEMBERED:
                del self._forgiven_at[next(iter(self._forgiven_at))]

    def vouch(self, address: str, code: str) -> None:
        with self._lock:
            self._known.add((_network(address), code))
