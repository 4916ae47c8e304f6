"""Compute an octal game one heap at a time, and keep the list of its rare heaps."""

import time
from collections.abc import Generator

import numpy as np
from numpy.typing import NDArray

from nimber._heaps.engine.classes import Census, Classes, split_parity
from nimber._heaps.engine.task import Steps, Task, splitting_takes, takes_leaving, width_for
from nimber._kernels.heaps.direct import Direct, Progress, compute
from nimber._kernels.heaps.search import find_split

_SPLITS_PER_MOVE = 32  # a vector of splits costs about as much as one other move
_TRIAL_SHARE = 1 / 32  # of the time, for the way that was slower


class Stepper:
    """Computes single heaps in whichever of two ways has lately been quicker.

    The sparse way follows the splits with a rare part, which settles all the common values. The
    dense way treats all values alike.
    """

    def __init__(self, task: Task) -> None:
        self._task = task
        self.classes = Classes(1)
        self.deep_finds: list[tuple[int, int, int]] = []  # the latest (value, back, source)
        self._census = Census()
        self._rare = np.zeros(1024, np.int64)
        self._rares = 0
        self._reviewed = -1  # the number of rare heaps when the classes were last chosen
        self._marks = {False: 0, True: 0}  # this and the next are by whether the way is sparse
        self._seconds_a_heap = {False: 0.0, True: 0.0}
        self._trial_seconds = 0.0
        self.game = Direct(
            clears=takes_leaving(task.code, 0),
            singles=takes_leaving(task.code, 1),
            splits=splitting_takes(task.code),
            depth=min(task.tuning.depth, task.store.chunk),
            common=self.classes.table(2),
            seen=np.zeros(3, np.uint8),
        )

    @property
    def rare(self) -> NDArray[np.int64]:
        """The rare heaps from heap 1 on, in order."""
        return self._rare[: self._rares]

    @property
    def last_rare(self) -> int:
        """The last rare heap, or 0."""
        return int(self._rare[self._rares - 1]) if self._rares else 0

    @property
    def width(self) -> int:
        """The power of two below which the tables hold every value."""
        return len(self.game.seen) - 1

    def fit(self, largest: int) -> None:
        """Make the tables hold values up to `largest`."""
        width = max(self.width, width_for(largest))
        self.game = self.game._replace(
            common=self.classes.table(width), seen=np.zeros(width + 1, np.uint8)
        )

    def review_classes(self) -> Steps:
        """Choose the classes afresh if there are new rare heaps."""
        if self._rares == self._reviewed:
            return
        store = self._task.store
        while self._census.stop < store.known:
            self._census = self._census.extended(store, store.known)
            yield 0
        best = self._census.best_classes(split_parity(self._task.code))
        if best != self.classes or self._reviewed < 0:
            self.classes, self._rares = best, 0
            for start, chunk in store.chunks(1, store.known):
                self._add_rare(best.rare_among(start, chunk))
                yield 0
            self.fit(self._census.width - 1)
        self._reviewed = self._rares

    def step(self, stop: int) -> Steps:
        """Compute at least one more heap, and none from `stop` on unless it is the first."""
        if self._rares > self._reviewed * 5 // 4:
            yield from self.review_classes()
        store, seconds = self._task.store, self._seconds_a_heap
        quicker = seconds[True] < seconds[False]
        sparse = quicker if self._trial_seconds <= 0 else not quicker
        first, started = store.known, time.perf_counter()
        stop = min(max(stop, first + 1), first + 16 + min(first // 2, 2**16))
        work = yield from self._compute(stop, sparse)
        spent = time.perf_counter() - started
        seconds[sparse] = (seconds[sparse] + spent / (store.known - first)) / 2
        self._trial_seconds += spent * _TRIAL_SHARE if sparse == quicker else -spent
        yield work

    def settle(self) -> Steps:
        """Compute just the next heap, in the way that searches least."""
        yield (yield from self._compute(self._task.store.known + 1, sparse=True))

    def _compute(self, stop: int, sparse: bool) -> Generator[int, None, int]:
        """Yields the work as it goes, except the last, which it returns."""
        store, first, least = self._task.store, self._task.store.known, 0
        while True:
            self._make_room(1)
            values = store.make_room(stop, self.width - 1)
            progress = Progress(store.known, least, self._rares, self._marks[sparse])
            progress, stuck, work = compute(
                values, stop, progress, self.game, self._rare, sparse, self._task.tuning.budget
            )
            store.known, least, self._rares, self._marks[sparse] = progress
            if stuck and least < self.width and (yield from self._search_deep(least)):
                least += 1
            elif stuck:
                self._append(least)
                least = 0
            if store.known > first and not least:
                return work // _SPLITS_PER_MOVE
            yield work // _SPLITS_PER_MOVE

    def _search_deep(self, value: int) -> Generator[int, None, bool]:
        """Whether a split beyond the kernel's depth reaches the value from the next heap."""
        store, depth = self._task.store, self.game.depth
        heap = store.known
        for first in range(depth + 1, heap // 2 + 1, depth):
            for take, unequal in self.game.splits.tolist():
                last = min(first + depth - 1, (heap - take - unequal) // 2)
                if part := find_split(store.values, heap - take, value, first, last):
                    find = value, part + take, int(store.values[heap - take - part])
                    self.deep_finds = [*self.deep_finds[-15:], find]
                    return True
                yield depth // _SPLITS_PER_MOVE
        return False

    def _append(self, value: int) -> None:
        store = self._task.store
        heap = store.known
        if value >= self.width:
            self.fit(value)
        store.make_room(heap + 1, value)[heap] = value
        if not self.game.common[heap % 2, value]:
            self._add_rare(np.array([heap]))
        store.known = heap + 1

    def _add_rare(self, heaps: NDArray[np.int64]) -> None:
        self._make_room(len(heaps))
        self._rare[self._rares :][: len(heaps)] = heaps
        self._rares += len(heaps)

    def _make_room(self, rares: int) -> None:
        if self._rares + rares > len(self._rare):
            length = 2 * (self._rares + rares)
            self._task.reserve(8 * (length + len(self._rare)))
            self._rare = np.resize(self._rare, length)
