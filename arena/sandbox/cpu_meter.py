"""The CPU time of a tree of processes, read twice a move and so kept cheap."""

from arena.sandbox.warden import usage

_LOOKS_PER_WALK = 20


class CpuMeter:
    """Finding the tree is most of the cost, and it cannot grow unless the system starts a task.

    A walk can miss a process that is being born or adopted. So its result is used again only when
    two walks in a row agree, and only for a while.
    """

    def __init__(self, root: int) -> None:
        self._root = root
        self._newest = b""
        self._tree: dict[int, int] = {}
        self._looks_left = 0

    def seconds(self) -> float:
        newest = usage.newest_task()
        nothing_started = bool(newest) and newest == self._newest
        if nothing_started and self._looks_left:
            self._looks_left -= 1
        else:
            tree = usage.descendants(self._root)
            self._looks_left = _LOOKS_PER_WALK if nothing_started and tree == self._tree else 0
            self._newest, self._tree = newest, tree
        return sum(map(usage.cpu_seconds, self._tree))
