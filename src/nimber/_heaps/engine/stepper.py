"""Compute an octal game one heap at a time."""

import time
from collections.abc import Generator

import numpy as np

from nimber._heaps.engine.ahead import (
    NOTHING_AHEAD,
    heaps_ahead,
    is_worth_sharing,
    marked,
    searched,
)
from nimber._heaps.engine.race import Race
from nimber._heaps.engine.rare import RareList
from nimber._heaps.engine.task import Steps, Task, splitting_takes, takes_leaving, width_for
from nimber._kernels.heaps.direct import (
    MARK,
    SEARCH,
    SEARCH_AHEAD,
    SPARSE,
    Ahead,
    Direct,
    Progress,
    compute,
)
from nimber._kernels.heaps.search import find_split

_SPLITS_PER_MOVE = 32  # a vector of splits costs about as much as one other move


class Stepper:
    """Computes single heaps, in whichever of the kernel's ways has lately been quickest."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self.rare = RareList(task)
        self.deep_finds: list[tuple[int, int, int]] = []  # the latest (value, back, source)
        self._race = Race()
        self._samples = dict.fromkeys((SEARCH, SPARSE, MARK, SEARCH_AHEAD), 0)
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
        task, store, first = self._task, self._task.store, self._task.store.known
        stop = min(max(task.stop, first + 1), first + 16 + min(first // 2, 2**16))
        block = min(stop - first, heaps_ahead(task, self.game))
        ways = [SPARSE, SEARCH] + [MARK] * (block > 0)
        way = self._race.pick(ways + [SEARCH_AHEAD] * is_worth_sharing(task, block))
        started, ahead, work = time.perf_counter(), NOTHING_AHEAD, 0
        if way == MARK:
            ahead = marked(task, self.game, block)
        elif way == SEARCH_AHEAD:
            ahead = searched(task, self.game, block, self._samples[SEARCH])
        if ahead is not NOTHING_AHEAD:
            stop, work = first + block, block * first // 8
        work += yield from self._compute(stop, way, ahead)
        self._race.record(way, seconds=time.perf_counter() - started, heaps=store.known - first)
        yield work

    def settle(self) -> Steps:
        """Compute just the next heap, in the way that searches least."""
        yield (yield from self._compute(self._task.store.known + 1, SPARSE))

    def _compute(
        self, stop: int, way: int, ahead: Ahead = NOTHING_AHEAD
    ) -> Generator[int, None, int]:
        """Call the kernel until it has finished a heap. Yields the work, but returns the last."""
        store, rare, budget = self._task.store, self.rare, self._task.tuning.budget
        first, least = store.known, 0
        while True:
            rare.make_room(1)
            values = store.make_room(stop, self.width - 1)
            progress = Progress(store.known, least, rare.count, self._samples[way])
            reached, stuck, work = compute(
                values, stop, progress, self.game, way, rare.room, ahead, budget
            )
            store.known, least, rare.count, self._samples[way] = reached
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
