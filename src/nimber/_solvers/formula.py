"""Grundy values that a theorem gives."""

from collections.abc import Iterator

from nimber._model.game import Game
from nimber._model.limits import Job
from nimber._model.states import Option, State
from nimber._model.traits import Formula
from nimber._model.values import Values
from nimber._model.verdict import Basis


class FormulaValues(Values):
    """The values of a game that brings its own closed form."""

    def __init__(self, game: Game, job: Job, formula: Formula) -> None:
        super().__init__(game, job)
        self._formula = formula
        self._params = dict(game.params)

    def value(self, state: State) -> int:
        return self._formula.value(state, **self._params)

    def basis(self, state: State) -> Basis:
        return "proved"

    def reason(self, state: State) -> str | None:
        return self._formula.statement or None

    def options_with(self, state: State, value: int) -> Iterator[Option]:
        if self._formula.options_with is None:
            return super().options_with(state, value)
        return iter(self._formula.options_with(state, value, **self._params))
