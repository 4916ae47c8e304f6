"""Compute one heap at a time, for finite codes whose moves leave at most two heaps."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimber._kernels.heaps.search import find_split
from nimber._kernels.heaps.jit import inline, kernel

# Work is counted in splits searched, which go many to an instruction.
MARK_WORK = 16
_SEARCH_WORK = 400  # to start a search
_HEAP_WORK = 400


class Direct(NamedTuple):
    """A game, and the tables for its values below some power of two, the width."""

    clears: NDArray[np.int64]  # the takes that may leave nothing
    singles: NDArray[np.int64]  # the takes that may leave one heap
    splits: NDArray[np.int64]  # rows of (take, 1 if the two heaps must differ)
    depth: int  # the largest small heap that a search tries
    common: NDArray[np.bool]  # [heap % 2, value]
    seen: NDArray[np.uint8]  # by value, up to the width itself


class Progress(NamedTuple):
    """Where `compute` stopped, and what it needs to go on."""

    heap: int
    least: int  # every value below this is reached from `heap`
    rares: int  # the length of the list of rare heaps
    marks: int  # how many splits to mark for each take


@kernel
def compute(
    values: NDArray[Any],
    stop: int,
    progress: Progress,
    game: Direct,
    rare: NDArray[np.int64],
    sparse: bool,
    budget: int,
) -> tuple[Progress, bool, int]:
    """Compute heaps up to `stop`, listing the rare ones, until the work passes `budget`.

    Returns the progress, whether it is stuck, and the work. It is stuck at a value that is too
    wide for the tables, or that a search did not find within the depth.
    """
    heap, value, rares, marks = progress
    seen, splits = game.seen, game.splits
    width = len(seen) - 1
    work = 0
    while heap < stop and work < budget and rares < len(rare):
        for other in range(width):
            seen[other] = 0
        work += _HEAP_WORK + width + MARK_WORK * _mark_simple_moves(values, heap, game)
        marking = searching = 0
        for i in range(len(splits)):
            rest, unequal = heap - splits[i, 0], splits[i, 1]
            marking += _mark_splits(values, rest, min(marks, rest - unequal >> 1), seen)
            if sparse:
                work += MARK_WORK * _mark_rare_splits(values, rest, unequal, rare, rares, seen)
        while True:
            while seen[np.uintp(value)]:
                value += 1
            if value == width or searching > 16 * budget:
                return Progress(heap, value, rares, marks), value == width, work
            if sparse and game.common[heap & 1, value]:
                break
            found, spent = _search(values, heap, value, marks + 1, splits, game.depth)
            work += spent
            if not found:
                if heap >> 1 > game.depth:
                    return Progress(heap, value, rares, marks), True, work
                break
            searching += spent
            value += 1
        values[heap] = value
        if heap and not game.common[heap & 1, value]:
            rare[rares] = heap
            rares += 1
        # Marking settles many values at once and searching is quick, so give each its share.
        work += MARK_WORK * marking
        marks += (1 + (marks >> 6)) * (1 if searching > 2 * MARK_WORK * marking else -1)
        marks = max(0, min(marks, game.depth, heap))
        heap, value = heap + 1, 0
    return Progress(heap, value, rares, marks), False, work


@inline
def _mark_simple_moves(values: Any, heap: int, game: Direct) -> int:
    for i in range(len(game.clears)):
        if game.clears[i] == heap:
            game.seen[0] = 1
    for i in range(len(game.singles)):
        if game.singles[i] < heap:
            game.seen[values[heap - game.singles[i]]] = 1
    return len(game.clears) + len(game.singles)


@inline
def _mark_splits(values: Any, rest: int, last: int, seen: Any) -> int:
    for part in range(1, last + 1):
        seen[values[np.uintp(part)] ^ values[np.uintp(rest - part)]] = 1
    return max(last, 0)


@inline
def _mark_rare_splits(
    values: Any, rest: int, unequal: int, rare: Any, rares: int, seen: Any
) -> int:
    for i in range(rares):
        part = rare[i]
        if part >= rest:
            break
        if 2 * part != rest * unequal:
            seen[values[np.uintp(part)] ^ values[np.uintp(rest - part)]] = 1
    return rares


@inline
def _search(
    values: Any, heap: int, value: int, first: int, splits: Any, depth: int
) -> tuple[bool, int]:
    """Whether a split reaches the value, and the work of finding out."""
    work, end = 0, min(depth, heap >> 1)
    while first <= end:
        last = min(4 * first + 1024, end)
        for i in range(len(splits)):
            rest = heap - splits[i, 0]
            part = find_split(values, rest, value, first, min(last, rest - splits[i, 1] >> 1))
            work += _SEARCH_WORK + (part if part else last) - first
            if part:
                return True, work
        first = last + 1
    return False, work
