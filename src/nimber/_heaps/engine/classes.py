"""The division of heaps into common and rare ones."""

from typing import NamedTuple


class RareHeaps(NamedTuple):
    """The rare heaps under the mask that leaves the fewest. Heap 0 always counts as one."""

    count: int  # type: ignore[assignment]
    last: int
    mask: int
    by_parity: bool
