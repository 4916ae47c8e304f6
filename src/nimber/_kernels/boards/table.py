"""The transposition table: for each part, the set of values that it may still have.

An entry is two words, the part and that set. Four entries make a bucket, which is one cache line.
Keys are stored whole, so an entry can be lost but never mistaken for another.
"""

import numpy as np
from numpy.typing import NDArray

from nimber._kernels.boards.bits import count, lowered, wrapped_product
from nimber._kernels.jit import inline

Words = NDArray[np.int64]

BUCKET_WORDS = 8
_GOLDEN_RATIO = 0x9E3779B97F4A7C15 - 2**64


@inline
def bucket_of(table: Words, part: int) -> int:
    """The index at which the part's bucket starts."""
    mixed = wrapped_product(part ^ lowered(part, 32), _GOLDEN_RATIO)
    return lowered(lowered(mixed, 32) * (len(table) // BUCKET_WORDS), 32) * BUCKET_WORDS


@inline
def recall(table: Words, part: int) -> int:
    """The values that the part may have, or 0 if it has no entry."""
    start, possible = np.uint64(bucket_of(table, part)), 0
    for word in range(0, BUCKET_WORDS, 2):
        at = start + np.uint64(word)
        possible |= table[at + np.uint64(1)] & -np.int64(table[at] == part)
    return possible


@inline
def store(table: Words, part: int, possible: int) -> bool:
    """Record what is known of a part, and say whether its entry is a new one."""
    start = bucket_of(table, part)
    # The smallest part gives way, because it is the cheapest to solve again.
    chosen, smallest = start, 65
    for at in range(start, start + BUCKET_WORDS, 2):
        size = -1 if table[at] == part else count(table[at])
        if size < smallest:
            chosen, smallest = at, size
    table[chosen], table[chosen + 1] = part, possible
    return smallest >= 0
