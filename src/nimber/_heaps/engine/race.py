"""A choice among ways to do the same work, by the time that each has lately taken."""

from collections.abc import Sequence

_TRIAL_SHARE = 1 / 50  # of the time, for each way that was slower


class Race:
    """Mostly picks the quickest way, and now and then tries the others again."""

    def __init__(self) -> None:
        self._cost: dict[int, float] = {}  # seconds a heap
        self._credit: dict[int, float] = {}  # seconds that a way may spend on trials

    def pick(self, ways: Sequence[int]) -> int:
        """The way to use next.

        >>> race = Race()
        >>> race.record(0, seconds=5.0, heaps=1)
        >>> race.pick([0, 1])  # not yet tried
        1
        >>> race.record(1, seconds=1.0, heaps=1)
        >>> race.pick([0, 1])
        1
        """
        quickest = min(ways, key=lambda way: self._cost.get(way, 0.0))
        due = (way for way in ways if way != quickest and self._credit.get(way, 0.0) >= 0)
        return next(due, quickest)

    def record(self, way: int, *, seconds: float, heaps: int) -> None:
        """Note how long a way took."""
        cost = seconds / heaps
        # The machine's other work can only slow a way down, so good news counts at once.
        self._cost[way] = min(cost, (3 * self._cost.get(way, cost) + cost) / 4)
        for other in self._credit:
            self._credit[other] += seconds * _TRIAL_SHARE
        self._credit[way] = -seconds
