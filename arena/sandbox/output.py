"""A process's output: its start and its end are kept, each piece under the ply it belongs to."""

import itertools
from collections import deque

from arena.model import LogEntry

HEAD_BYTES = 8 * 1024
TAIL_BYTES = 24 * 1024


class CappedOutput:
    def __init__(self) -> None:
        self.total = 0
        self._head: list[tuple[int, bytes]] = []
        self._tail: deque[tuple[int, bytes]] = deque()
        self._tail_size = 0

    def add(self, ply: int, data: bytes) -> None:
        room = max(0, HEAD_BYTES - self.total)
        self.total += len(data)
        if room:
            self._head.append((ply, data[:room]))
        if rest := data[room:]:
            self._tail.append((ply, rest))
            self._tail_size += len(rest)
        while (excess := self._tail_size - TAIL_BYTES) > 0:
            oldest_ply, oldest = self._tail.popleft()
            self._tail_size -= min(excess, len(oldest))
            if excess < len(oldest):
                self._tail.appendleft((oldest_ply, oldest[excess:]))

    def entries(self) -> tuple[LogEntry, ...]:
        pieces = list(self._head)
        if (dropped := self.total - HEAD_BYTES - self._tail_size) > 0:
            pieces.append((pieces[-1][0], f"\n[{dropped:,} bytes left out]\n".encode()))
        return tuple(
            LogEntry(ply, b"".join(data for _, data in group).decode(errors="replace"))
            for ply, group in itertools.groupby([*pieces, *self._tail], key=lambda piece: piece[0])
        )
