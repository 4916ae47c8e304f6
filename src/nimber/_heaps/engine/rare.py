"""The list of an octal game's rare heaps, under the classes that keep it shortest."""

import numpy as np
from numpy.typing import NDArray

from nimber._heaps.engine.classes import Census, Classes, split_parity
from nimber._heaps.engine.task import Steps, Task


class RareList:
    """The rare heaps from heap 1 on: the first `count` items of `room`, to which kernels add."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self.classes = Classes(1)
        self.census = Census()
        self.room = np.zeros(1024, np.int64)
        self.count = 0
        self.reviewed = -1  # the count when the classes were last chosen

    @property
    def heaps(self) -> NDArray[np.int64]:
        """The rare heaps, in order."""
        return self.room[: self.count]

    @property
    def last(self) -> int:
        """The last rare heap, or 0."""
        return int(self.room[self.count - 1]) if self.count else 0

    @property
    def are_behind(self) -> bool:
        """Whether every take from the next heap leaves more tokens than any rare heap has."""
        return self._task.store.known - self._task.code.head[-1][0] > self.last

    def review(self) -> Steps:
        """Choose the classes afresh, and list their rare heaps."""
        store = self._task.store
        while self.census.stop < store.known:
            self.census = self.census.extended(store, store.known)
            yield 0
        best = self.census.best_classes(split_parity(self._task.code))
        if best != self.classes or self.reviewed < 0:
            self.classes, self.count = best, 0
            for start, chunk in store.chunks(1, store.known):
                self.add(best.rare_among(start, chunk))
                yield 0
        self.reviewed = self.count

    def add(self, heaps: NDArray[np.int64]) -> None:
        """Put these at the end of the list."""
        self.make_room(len(heaps))
        self.room[self.count :][: len(heaps)] = heaps
        self.count += len(heaps)

    def make_room(self, more: int) -> None:
        """Have space for so many more heaps."""
        if self.count + more > len(self.room):
            length = 2 * (self.count + more)
            self._task.reserve(8 * (length + len(self.room)))
            self.room = np.resize(self.room, length)
