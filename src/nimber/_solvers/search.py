"""Grundy values of any rule, by a memoised depth-first search with its own stack."""

from collections.abc import Iterator
from itertools import islice

from nimber._model.arithmetic import least_missing
from nimber._model.errors import CycleError
from nimber._model.game import Game
from nimber._model.limits import Job
from nimber._model.states import Option, State
from nimber._model.values import Values


class SearchValues(Values):
    """The mex of the options' values, for every state that play can reach."""

    def __init__(self, game: Game, job: Job) -> None:
        super().__init__(game, job)
        self._known: dict[State, int] = {}

    def value(self, state: State) -> int:
        known = self._known
        if state in known:
            return known[state]
        path = {state: self._open(state)}
        while path:
            current, (options, pending) = next(reversed(path.items()))
            for child in pending:
                if child in path:
                    states = list(path)
                    raise CycleError.through(states[states.index(child) :])
                if child not in known:
                    path[child] = self._open(child)
                    break
            else:
                known[current] = least_missing(set(map(self.option_value, options)))
                path.popitem()
        return known[state]

    def _open(self, state: State) -> tuple[list[Option], Iterator[State]]:
        options = list(islice(self.game.options(state), self.job.moves_left + 1))
        self.job.spend(1, len(options))
        return options, (child for option in options for child in option)
