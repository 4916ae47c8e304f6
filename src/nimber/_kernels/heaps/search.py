"""The search for one split that reaches a given value."""

from typing import Any

from numpy.typing import NDArray

from nimber._kernels.heaps.jit import kernel
from nimber._kernels.heaps.vectors import load, lowest_bit, matches, reverse

_LANES = 64


@kernel
def find_split(values: NDArray[Any], rest: int, value: int, first: int, last: int) -> int:
    """The least part, from `first` to `last`, whose split of `rest` tokens has this value, or 0.

    `last` is at most half of `rest`.
    """
    if rest < 2 * _LANES:
        for part in range(first, last + 1):
            if values[part] ^ values[rest - part] == value:
                return part
        return 0
    while first <= last:
        others = reverse(load(values, rest - first - (_LANES - 1), _LANES))
        found = matches(load(values, first, _LANES) ^ others, value)
        if found:
            part = first + lowest_bit(found)
            return part if part <= last else 0
        first += _LANES
    return 0
