"""A game played alone, where a theorem says who wins."""

from collections.abc import Iterator

from nimber._model.position import Move, Position
from nimber._model.rule import Player
from nimber._model.traits import Strategy
from nimber._model.verdict import Verdict
from nimber._solvers.solver import Solver


class StrategySolver(Solver):
    """Follows the `Strategy` that the position's one part brings."""

    @staticmethod
    def settles(position: Position) -> bool:
        """Whether the position is one part, too large to search, on which its theorem speaks."""
        if len(position.parts) != 1:
            return False
        game, state = position.parts[0]
        strategy = game.traits.strategy
        if strategy is None or (strategy.searchable and strategy.searchable(state, **game.params)):
            return False
        return strategy.wins(state, **game.params) is not None

    def verdict(self, position: Position, player: Player | None = None) -> Verdict:
        game, state = position.parts[0]
        wins = _strategy(position).wins(state, **game.params)
        return Verdict(outcome="win" if wins else "loss", basis="proved")

    def winning_moves(self, position: Position, player: Player | None = None) -> Iterator[Move]:
        game, state = position.parts[0]
        for option in _strategy(position).winning_options(state, **game.params):
            yield Move(position, 0, option)


def _strategy(position: Position) -> Strategy:
    strategy = position.parts[0].game.traits.strategy
    assert strategy is not None, "only for positions that `settles` accepts"
    return strategy
