"""A game played alone, when win or loss is all that is asked."""

from collections.abc import Callable, Iterator
from functools import cached_property

from nimber._model.errors import CycleError
from nimber._model.game import Game
from nimber._model.limits import Job
from nimber._model.position import Move, Position
from nimber._model.rule import Player
from nimber._model.states import Option, distinct
from nimber._model.values import Values
from nimber._model.verdict import Verdict
from nimber._solvers.outcomes import LoneOutcomes, SplitsError
from nimber._solvers.solver import Solver


class WinsOnlySolver(Solver):
    """Stops at the first losing option. Where a move splits, Grundy values are needed after all."""

    def __init__(self, job: Job, values_of: Callable[[Game], Values]) -> None:
        super().__init__(job, values_of)
        self._outcomes: dict[Game, LoneOutcomes] = {}
        self._splitting: set[Game] = set()

    def outcomes(self, game: Game) -> LoneOutcomes:
        """The search for this game."""
        if game not in self._outcomes:
            self._outcomes[game] = LoneOutcomes(game, self.job)
        return self._outcomes[game]

    def verdict(self, position: Position, player: Player | None = None) -> Verdict:
        game, state = position.parts[0]
        return Verdict(outcome="win" if self._wins(game, (state,)) else "loss")

    def winning_moves(self, position: Position, player: Player | None = None) -> Iterator[Move]:
        game, state = position.parts[0]
        for option in distinct(game.options(state)):
            self.job.spend(moves=1)
            if self._is_winning(move := Move(position, 0, option)):
                yield move

    def _is_winning(self, move: Move) -> bool:
        after = move.position
        try:
            return not after.parts or not self._wins(after.parts[0].game, move.to)
        except CycleError:  # the verdict stopped at a winning move, before it met the cycle
            return self._loopy.verdict(after).outcome == "loss"

    @cached_property
    def _loopy(self) -> Solver:
        from nimber._solvers.loopy import LoopySolver

        return LoopySolver(self.job, self.values_of)

    def _wins(self, game: Game, option: Option) -> bool:
        if len(option) == 1 and game not in self._splitting:
            try:
                return self.outcomes(game).wins(option[0])
            except SplitsError:
                self._splitting.add(game)
        return self.values_of(game).option_value(option) != 0
