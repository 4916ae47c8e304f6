"""A proved period of a heap game."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Period:
    """g(n + period) = g(n) + saltus for every heap n from `preperiod` on.

    The period is the smallest there is, and the preperiod is the smallest for it.

    >>> Period(71, 12)
    Period(preperiod=71, period=12, saltus=0)
    """

    preperiod: int
    period: int
    saltus: int = 0
