"""The division of heaps into common and rare ones, and the census that chooses it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimber._heaps.engine.store import Store
from nimber._heaps.engine.task import width_for
from nimber._model.code import Code


@dataclass(frozen=True)
class RareHeaps:
    """The rare heaps under the mask that leaves the fewest. Heap 0 always counts as one."""

    count: int
    last: int
    mask: int
    by_parity: bool


class Classes(NamedTuple):
    """A heap is common if an odd number of its value's bits are in `mask`.

    With a `parity`, that of the takes that split, the classes trade places at the heaps of the
    other parity. Either way, a split reaches a common value only if just one part is common.
    """

    mask: int
    parity: int | None = None

    def flips(self, start: int, stop: int) -> NDArray[np.uint8]:
        """For each of these heaps, 1 if the classes trade places there."""
        flips = np.zeros(stop - start, np.uint8)
        if self.parity is not None:
            flips[(start + self.parity + 1) % 2 :: 2] = 1
        return flips

    def table(self, width: int) -> NDArray[np.bool]:
        """Whether each value below `width` is common, by [heap % 2, value]."""
        odd = np.bitwise_count(np.arange(width) & self.mask) & 1
        return np.asarray(odd != self.flips(0, 2)[:, None])

    def rare_among(self, start: int, values: NDArray[Any]) -> NDArray[np.int64]:
        """The rare heaps, given the values from heap `start` on."""
        odd = np.bitwise_count(values & self.mask) & 1
        return start + np.flatnonzero(odd == self.flips(start, start + len(values)))

    def indices(self, values: NDArray[Any]) -> NDArray[Any]:
        """Values without the mask's lowest bit: that numbers a class in order, and keeps XOR."""
        low = (self.mask & -self.mask) - 1
        return np.asarray(values & low | values >> 1 & ~low)


def split_parity(code: Code) -> int | None:
    """The parity of the takes that split a heap in two, if there is one that classes can use."""
    if any(digit.bits > 3 for digit in code.cycle) or any(d.bits > 7 for _, d in code.head):
        return None
    parities = {take % 2 for take, digit in code.head if digit.bits & 4}
    return parities.pop() if len(parities) == 1 else None


def _no_heaps() -> NDArray[np.int64]:
    return np.zeros((2, 2), np.int64)


@dataclass(frozen=True)
class Census:
    """How many of heaps 1 to `stop - 1` have each value, and the last, by [heap % 2, value]."""

    stop: int = 1
    counts: NDArray[np.int64] = field(default_factory=_no_heaps)
    last: NDArray[np.int64] = field(default_factory=_no_heaps)

    @property
    def width(self) -> int:
        """The power of two below which all the values lie."""
        return int(self.counts.shape[1])

    def extended(self, store: Store, stop: int) -> "Census":
        """This census, with one more chunk of the heaps below `stop`."""
        from nimber._kernels.heaps.census import count_values

        stop = min(stop, self.stop + store.chunk)
        width = max(self.width, width_for(int(store.values[self.stop : stop].max())))
        counts, last = np.zeros((2, 2, width), np.int64)
        counts[:, : self.width], last[:, : self.width] = self.counts, self.last
        count_values(store.values, self.stop, stop, counts, last)
        store.release()
        return Census(stop, counts, last)

    def best_classes(self, parity: int | None) -> Classes:
        """The classes with the fewest rare heaps; on a tie, no parity and then the least mask."""
        even, odd = _walsh_transform(self.counts)[:, 1:]
        excess = even + odd  # of rare heaps over common ones, by mask
        if parity is not None:
            by_parity = odd - even if parity else even - odd
            if by_parity.min() < excess.min():
                return Classes(1 + int(by_parity.argmin()), parity)
        return Classes(1 + int(excess.argmin()))

    def rare_heaps(self, classes: Classes) -> RareHeaps:
        """The rare heaps under these classes."""
        rare = ~classes.table(self.width)
        count, last = 1 + int(self.counts[rare].sum()), int(self.last[rare].max())
        return RareHeaps(count, last, classes.mask, classes.parity is not None)


def _walsh_transform(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each row and mask, the counts at which the masked bits are even, less the others."""
    sums = counts.copy()
    for bit in range(counts.shape[1].bit_length() - 1):
        low, high = sums.reshape(-1, 2, 1 << bit).swapaxes(0, 1)
        low[...], high[...] = low + high, low - high
    return sums
