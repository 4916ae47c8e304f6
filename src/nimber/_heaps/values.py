"""Grundy values of a take-and-break game, computed or through a proved period."""

from nimber._model.arithmetic import least_missing
from nimber._model.errors import LimitError
from nimber._model.game import Game
from nimber._model.limits import Job
from nimber._model.period import Period
from nimber._model.values import Values
from nimber._model.verdict import Basis

_ALWAYS_COMPUTED = 1000


class HeapValues(Values):
    """The values of a game whose `traits.code` is set."""

    def __init__(self, game: Game, job: Job) -> None:
        super().__init__(game, job)
        assert game.traits.code is not None
        self._code = game.traits.code
        self._known: list[int] = []
        self._period: Period | None = None

    def value(self, state: int) -> int:
        if state > _ALWAYS_COMPUTED:
            if period := self.find_period(_ALWAYS_COMPUTED):
                return self._known[period.preperiod + (state - period.preperiod) % period.period]
            if state > 5 * _ALWAYS_COMPUTED:
                raise LimitError(f"no period of {self.game} is known")
        self._extend(state)
        return self._known[state]

    def basis(self, state: int) -> Basis:
        return "proved" if self._period and state > _ALWAYS_COMPUTED else "computed"

    def find_period(self, to: int) -> Period | None:
        """The period, if the heaps up to `to` prove one."""
        code, g = self._code, self._known
        if self._period or code.cycle or any(d.bits > 7 or d.unequal for _, d in code.head):
            return self._period
        self._extend(to)
        take = code.head[-1][0] if code.head else 0
        for period in range(1, to // 2):
            start = to + 1 - period
            while start and g[start - 1] == g[start - 1 + period]:
                start -= 1
            if 2 * (max(start, 1) + period) + take <= to + 1:
                self._period = Period(start, period)
                break
        return self._period

    def _extend(self, to: int) -> None:
        for heap in range(len(self._known), to + 1):
            options = self._code.options(heap)
            self._known.append(least_missing(set(map(self.option_value, options))))
