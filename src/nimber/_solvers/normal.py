"""Normal play of impartial games, by the Sprague-Grundy theorem."""

from collections.abc import Iterator

from nimber._model.errors import LimitError
from nimber._model.game import Game
from nimber._model.position import Move, Position
from nimber._model.rule import Player
from nimber._model.states import State
from nimber._model.verdict import Verdict, basis_of_sum
from nimber._solvers.solver import Solver


class NormalSolver(Solver):
    """The value of a sum is the XOR of its parts' values, and a winning move makes it 0."""

    def verdict(self, position: Position, player: Player | None = None) -> Verdict:
        part_values, total = self._values(position)
        return Verdict(
            outcome="win" if total else "loss",
            basis=basis_of_sum(self.values_of(game).basis(state) for game, state in position.parts),
            grundy=total,
            part_values=part_values,
        )

    def winning_moves(self, position: Position, player: Player | None = None) -> Iterator[Move]:
        part_values, total = self._values(position)
        if total == 0:
            return
        barren, too_large = set(), None
        for index, part in enumerate(position.parts):
            if part in barren:
                continue
            # The wanted value may be above the part's own: some options have larger values.
            wanted = part_values[index] ^ total
            barren.add(part)
            try:
                for option in self.values_of(part.game).options_with(part.state, wanted):
                    barren.discard(part)
                    yield Move(position, index, option)
            except LimitError as error:
                too_large = error  # a later part may still have a move that is easy to find
        if too_large:
            raise too_large

    def _values(self, position: Position) -> tuple[tuple[int, ...], int]:
        states: dict[Game, list[State]] = {}
        for game, state in position.parts:
            states.setdefault(game, []).append(state)
        for game, wanted in states.items():
            self.values_of(game).prepare(wanted)
        part_values = tuple([self.values_of(game).value(state) for game, state in position.parts])
        total = 0
        for value in part_values:
            total ^= value
        return part_values, total
