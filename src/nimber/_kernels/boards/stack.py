"""The working memory of the pruned search."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimber._kernels.boards.table import Words

_MOST_FRAMES, _MOST_MOVES, _MOST_PARTS = 66, 128, 32


def _record(*fields: str) -> np.dtype[Any]:
    return np.dtype([(field, np.int64) for field in fields])


# A part that is being searched, until its set of `possible` values has one member or none that is
# `wanted`. It owns the options from `first_option` up to `end_option`, and waits for the `chosen`
# one. Their parts end at `end_part`.
_FRAME = _record("part", "wanted", "possible", "first_option", "end_option", "end_part", "chosen")
# What a move leaves. The XOR of its solved parts is `known`. The others go from `first_part` up to
# `end_part`, the hardest first, and `possible` is the set of values that the hardest may have.
_OPTION = _record("known", "first_part", "end_part", "possible", "difficulty")


class Stack(NamedTuple):
    """One thread's frames, their options, the parts of those, and the newest frame's moves.

    `paths` has the frames of every thread, a row each.
    """

    frames: NDArray[Any]
    options: NDArray[Any]
    parts: Words
    moves: Words
    paths: NDArray[Any]


def new_stacks(threads: int) -> list[Stack]:
    """A stack for each thread, which no position of 64 cells or vertices can overflow."""
    paths = np.zeros((threads, _MOST_FRAMES), _FRAME)
    options = _MOST_FRAMES * _MOST_MOVES
    return [
        Stack(
            frames,
            np.empty(options, _OPTION),
            np.empty(options * _MOST_PARTS, np.int64),
            np.empty(_MOST_MOVES, np.int64),
            paths,
        )
        for frames in paths
    ]
