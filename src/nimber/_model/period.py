"""A proved period of a heap game, and the record of a search for one."""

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


@dataclass(frozen=True, kw_only=True)
class PeriodReport:
    """What heaps 0 to `computed_to` show. With a period, those are the ones its proof needs."""

    game: str
    computed_to: int
    largest: int
    largest_at: int
    period: Period | None = None
    # What was checked to prove the period.
    condition: str | None = None
    # A period that the later half of the heaps keeps to, but that is not proved.
    apparent: Period | None = None
    # Only where there is no period and a move can split a heap.
    rare_count: int | None = None
    last_rare_heap: int | None = None
    rare_mask: int | None = None
    rare_by_parity: bool | None = None
