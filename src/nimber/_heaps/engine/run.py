"""One run of the engine, from heap 0 upwards."""

import time
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nimber._heaps.engine.classes import RareHeaps
from nimber._model.code import Code, partitions
from nimber._model.limits import Job


class HeapRun:
    """The values of one game, computed a step at a time."""

    def __init__(self, code: Code, job: Job, *, to: int) -> None:
        self._code = code
        self._values = np.zeros(1024, np.uint32)
        self.known = 0
        self.work = 0

    def advance(self, to: int) -> None:
        """Work for a moment towards heap `to`."""
        deadline = time.monotonic() + 0.1
        while self.known <= to and time.monotonic() < deadline:
            if self.known == len(self._values):
                self._values = np.concatenate([self._values, self._values])
            self._values[self.known] = self._value(self.known)
            self.known += 1

    def _value(self, heap: int) -> int:
        g = self._values
        seen: set[int] = set()
        for take, digit in self._code.digits(heap):
            rest = heap - take
            for heaps in digit.heap_counts:
                if heaps == 2:
                    small = np.arange(1, (rest - digit.unequal) // 2 + 1)
                    seen.update(np.flatnonzero(np.bincount(g[small] ^ g[rest - small])).tolist())
                    self.work += len(small)
                    continue
                for parts in partitions(rest, heaps, unequal=digit.unequal):
                    seen.add(int(np.bitwise_xor.reduce(g[list(parts)])))
                    self.work += 1
        return next(value for value in range(len(seen) + 1) if value not in seen)

    def read(self, start: int, stop: int) -> NDArray[np.unsignedinteger[Any]]:
        """The values of heaps `start` to `stop - 1`."""
        return self._values[start:stop].copy()

    def restore(self, chunks: Iterable[NDArray[Any]]) -> None:
        """Adopt these as the values from heap 0 on."""
        self._values = np.concatenate([*chunks, [0]]).astype(np.uint32)
        self.known = len(self._values) - 1

    def rare_heaps(self, stop: int) -> RareHeaps | None:
        """The rare heaps among heaps 0 to `stop - 1`, or None for a game without splits."""
        digits = [digit for _, digit in self._code.head] + list(self._code.cycle)
        if all(digit.bits < 4 for digit in digits):
            return None
        values = self._values[:stop]
        counts = np.bincount(values)
        every = np.arange(len(counts))
        masks = range(1, max(2, 1 << int(values.max()).bit_length()))
        mask = min(masks, key=lambda m: counts[np.bitwise_count(every & m) % 2 == 0].sum())
        rare = np.flatnonzero(np.bitwise_count(values & mask) % 2 == 0)
        return RareHeaps(len(rare), int(rare[-1]), mask, by_parity=False)

    def close(self) -> None:
        """Release threads and files."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
