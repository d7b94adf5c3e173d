"""A limit on how often each asker may do something. A restart forgets it."""

import threading
import time
from collections import deque
from collections.abc import Hashable


class Quota:
    """Over a sliding window, and with no memory of an asker who has left it."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._lock = seconds, threading.Lock()
        self._askers: deque[Hashable] = deque()  # One for each use, oldest first.
        self._ends: dict[Hashable, deque[float]] = {}

    def take(self, asker: Hashable, allowed: int) -> float:
        """Counts a use and returns 0, or else returns the seconds until one is allowed."""
        with self._lock:
            now = time.monotonic()
            while self._askers and self._ends[self._askers[0]][0] <= now:
                oldest = self._askers.popleft()
                self._ends[oldest].popleft()
                if not self._ends[oldest]:
                    del self._ends[oldest]
            ends = self._ends.setdefault(asker, deque())
            if ends and len(ends) >= allowed:
                return ends[-allowed] - now
            ends.append(now + self._seconds)
            self._askers.append(asker)
            return 0.0
