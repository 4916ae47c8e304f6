"""Count the heaps of each value."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber._kernels.jit import kernel


@kernel
def count_values(
    values: NDArray[Any], start: int, stop: int, counts: NDArray[np.int64], last: NDArray[np.int64]
) -> None:
    """Add heaps `start` to `stop - 1` to two tables by [heap % 2, value]."""
    for heap in range(start, stop):
        parity, value = np.uintp(heap & 1), values[np.uintp(heap)]
        counts[parity, value] += 1
        last[parity, value] = heap
