"""Linear algebra on one thread.

BLAS threads spin while they wait for each other, which makes a fit several times slower
whenever a core is busy, as it is during a tournament.
"""

import functools
from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

_controller = functools.cache(ThreadpoolController)  # Making one searches the loaded libraries.


@contextmanager
def on_one_thread() -> Iterator[None]:
    with _controller().limit(limits=1, user_api="blas"):
        yield
