"""The work on the next few heaps that does not wait for their values, done on all threads."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import pairwise

import numpy as np

from nimber._heaps.engine.task import Task
from nimber._kernels.heaps.direct import Ahead, Direct, mark_ahead, search_ahead

NOTHING_AHEAD = Ahead(0, 0, np.zeros((0, 0), np.uint8), np.zeros(0, np.int64))
_SPLIT_SECONDS = 2e-10  # roughly
_MOST_ROWS = 512


def heaps_ahead(task: Task, game: Direct) -> int:
    """How many heaps to prepare at once. Not positive if that is too costly to try."""
    rows = 2 * task.tuning.budget * task.job.threads // (task.store.known + 1)
    return min(rows, _MOST_ROWS, task.store.chunk // len(game.seen)) - _spread(game)


def is_worth_sharing(task: Task, rows: int) -> bool:
    """Whether so many rows would go to more than one thread."""
    return _threads(task, rows) > 1


def marked(task: Task, game: Direct, heaps: int) -> Ahead:
    """The rows that the way MARK needs for so many heaps."""
    ahead = _empty(task, game, task.store.known - int(game.splits[-1, 0]), heaps + _spread(game))
    _share(task, partial(mark_ahead, task.store.values, ahead), len(ahead.seen))
    return ahead


def searched(task: Task, game: Direct, heaps: int, sample: int) -> Ahead:
    """The rows that the way SEARCH_AHEAD needs for so many heaps."""
    ahead = _empty(task, game, task.store.known, heaps)
    _share(task, partial(search_ahead, task.store.values, game.splits, sample, ahead), heaps)
    return ahead


def _spread(game: Direct) -> int:
    return int(game.splits[-1, 0] - game.splits[0, 0])


def _threads(task: Task, rows: int) -> int:
    return task.threads_for(rows * task.store.known / 2 * _SPLIT_SECONDS)


def _empty(task: Task, game: Direct, first: int, rows: int) -> Ahead:
    seen = np.zeros((rows, len(game.seen) - 1), np.uint8)
    return Ahead(task.store.known, first, seen, np.zeros(rows, np.int64))


def _share(task: Task, fill: Callable[[int, int], None], rows: int) -> None:
    """Fill the rows in pieces, each of which goes to the first thread that is free."""
    threads = _threads(task, rows)
    count = 1 if threads == 1 else 6 * threads
    pieces = deque(pairwise(rows * piece // count for piece in range(count + 1)))

    def take_pieces() -> None:
        with suppress(IndexError):  # none are left
            while True:
                fill(*pieces.popleft())

    fill(0, 0)  # only this thread can announce that it is compiling
    jobs = [task.pool.submit(take_pieces) for _ in range(threads - 1)]
    take_pieces()
    for job in jobs:
        job.result()
