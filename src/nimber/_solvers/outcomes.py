"""Who wins a game that is played alone, where one losing option settles a state."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import compress
from typing import TYPE_CHECKING, Any

from nimber._model.game import Game
from nimber._model.limits import Job
from nimber._model.states import State
from nimber._model.values import Extent
from nimber._solvers.search.sweep import Sweep
from nimber._solvers.search.walk import Walk
from nimber._solvers.whole import SplitsError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = ["LoneOutcomes", "SplitsError"]


class LoneOutcomes:
    """Wins and losses of one impartial game. `wins` and `table` share what they find.

    Both raise `SplitsError` on meeting a move that splits, and `CycleError` if a cycle could
    change the result.
    """

    def __init__(self, game: Game, job: Job, misere: bool = False) -> None:
        self._sweep = Sweep(_OutcomeWalk(game, job, misere), "misere" if misere else "wins")

    def wins(self, state: State) -> bool:
        """Whether the player to move wins."""
        return bool(self._sweep.number(state))

    def table(self, to: Extent) -> NDArray[np.bool_]:
        """The same for the states from 0 up to and including `to`."""
        return self._sweep.table(to).astype(bool)


class _OutcomeWalk(Walk):
    """A state's number is 1 for a win and 0 for a loss."""

    stops_early = True

    def __init__(self, game: Game, job: Job, misere: bool) -> None:
        super().__init__(game, job)
        self._at_the_end = int(misere)

    def evaluate(self, state: State, ticks: Iterator[bool]) -> Iterator[State]:
        known, plain = self.known, type(state)
        get = known.get
        number, repeated = self._at_the_end, None
        for result in compress(self.rule(state), ticks):
            try:
                wins = get(result) if type(result) is plain else None
            except TypeError:  # it is not a state until it is frozen
                wins = None
            if wins is None:
                option = self._single(state, result)
                if option is not None and option not in known:
                    yield option
                wins = self._at_the_end if option is None else known[option]
                if wins is None:
                    repeated = option
            if wins == 0:
                known[state] = 1
                return
            number = 0
        if repeated is not None:
            # With no losing option the move back matters, and the walk reports the cycle.
            yield repeated
        known[state] = number

    def _single(self, state: State, result: Any) -> State | None:
        """The one state that a move leaves, or None if it leaves nothing."""
        parts = self.parts(state, result)
        if len(parts) > 1:
            raise SplitsError
        return parts[0] if parts else None
