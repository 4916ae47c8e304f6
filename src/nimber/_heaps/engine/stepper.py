"""Compute an octal game one heap at a time."""

import time
from collections import deque
from collections.abc import Generator
from contextlib import suppress
from itertools import pairwise

import numpy as np

from nimber._heaps.engine.race import Race
from nimber._heaps.engine.rare import RareList
from nimber._heaps.engine.task import Steps, Task, splitting_takes, takes_leaving, width_for
from nimber._kernels.heaps.direct import (
    MARK,
    SEARCH,
    SPARSE,
    Ahead,
    Direct,
    Progress,
    compute,
    mark_ahead,
)
from nimber._kernels.heaps.search import find_split

_SPLITS_PER_MOVE = 32  # a vector of splits costs about as much as one other move
_MARK_SECONDS = 3e-10  # roughly, for one split
_MOST_ROWS = 512
_NOTHING_AHEAD = Ahead(0, 0, np.zeros((0, 0), np.uint8))


class Stepper:
    """Computes single heaps, in whichever of the kernel's ways has lately been quickest."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self.rare = RareList(task)
        self.deep_finds: list[tuple[int, int, int]] = []  # the latest (value, back, source)
        self._race = Race()
        self._samples = dict.fromkeys((SEARCH, SPARSE, MARK), 0)
        self.game = Direct(
            clears=takes_leaving(task.code, 0),
            singles=takes_leaving(task.code, 1),
            splits=splitting_takes(task.code),
            depth=min(task.tuning.depth, task.store.chunk),
            common=self.rare.classes.table(2),
            seen=np.zeros(3, np.uint8),
        )

    @property
    def width(self) -> int:
        """The power of two below which the tables hold every value."""
        return len(self.game.seen) - 1

    def fit(self, largest: int) -> None:
        """Make the tables suit the classes, and hold values up to `largest`."""
        width = max(self.width, width_for(largest))
        self.game = self.game._replace(
            common=self.rare.classes.table(width), seen=np.zeros(width + 1, np.uint8)
        )

    def review(self) -> Steps:
        """Choose the classes afresh if there are new rare heaps."""
        if self.rare.count != self.rare.reviewed:
            yield from self.rare.review()
            self.fit(self.rare.census.width - 1)

    def step(self) -> Steps:
        """Compute at least one more heap."""
        if self.rare.count > self.rare.reviewed * 5 // 4:
            yield from self.review()
        store, first = self._task.store, self._task.store.known
        stop = min(max(self._task.stop, first + 1), first + 16 + min(first // 2, 2**16))
        block = min(stop - first, self._block_to_mark())
        way = self._race.pick((SPARSE, SEARCH, MARK) if block > 0 else (SPARSE, SEARCH))
        started = time.perf_counter()
        if way == MARK:
            work = yield from self._compute(first + block, way, self._mark_ahead(block))
            work += block * first // 2
        else:
            work = yield from self._compute(stop, way)
        self._race.record(way, seconds=time.perf_counter() - started, heaps=store.known - first)
        yield work

    def settle(self) -> Steps:
        """Compute just the next heap, in the way that searches least."""
        yield (yield from self._compute(self._task.store.known + 1, SPARSE))

    def _block_to_mark(self) -> int:
        """How many heaps to mark ahead at once. Not positive if that is too costly to try."""
        task, takes = self._task, self.game.splits[:, 0]
        rows = 2 * task.tuning.budget * task.job.threads // (task.store.known + 1)
        rows = min(rows, _MOST_ROWS, task.store.chunk // self.width)
        return rows - int(takes[-1] - takes[0])

    def _mark_ahead(self, heaps: int) -> Ahead:
        """Mark, on all threads, the splits of the next heaps whose parts are already known."""
        task, takes = self._task, self.game.splits[:, 0]
        known, values, rows = task.store.known, task.store.values, heaps + int(takes[-1] - takes[0])
        ahead = Ahead(known, known - int(takes[-1]), np.zeros((rows, self.width), np.uint8))
        threads = task.threads_for(rows * known / 2 * _MARK_SECONDS)
        pieces = 1 if threads == 1 else 4 * threads
        shares = deque(pairwise(rows * piece // pieces for piece in range(pieces + 1)))

        def mark_shares() -> None:
            with suppress(IndexError):  # none are left
                while True:
                    mark_ahead(values, ahead, *shares.popleft())

        mark_ahead(values, ahead, 0, 0)  # any compiling is announced from this thread
        jobs = [task.pool.submit(mark_shares) for _ in range(threads - 1)]
        mark_shares()
        for job in jobs:
            job.result()
        return ahead

    def _compute(
        self, stop: int, way: int, ahead: Ahead = _NOTHING_AHEAD
    ) -> Generator[int, None, int]:
        """Call the kernel until it has finished a heap. Yields the work, but returns the last."""
        store, rare, budget = self._task.store, self.rare, self._task.tuning.budget
        first, least = store.known, 0
        while True:
            rare.make_room(1)
            values = store.make_room(stop, self.width - 1)
            progress = Progress(store.known, least, rare.count, self._samples[way])
            progress, stuck, work = compute(
                values, stop, progress, self.game, way, rare.room, ahead, budget
            )
            store.known, least, rare.count, self._samples[way] = progress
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
            self.rare.add(np.array([heap]))
        store.known = heap + 1
