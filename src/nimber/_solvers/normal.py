"""Normal play of impartial games, by the Sprague-Grundy theorem."""

from collections.abc import Iterator

from nimber._model.position import Move, Position
from nimber._model.rule import Player
from nimber._model.states import Option
from nimber._model.verdict import Verdict, basis_of_sum
from nimber._solvers.solver import Solver, moves_by_part, states_by_game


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

        def winning_options(index: int) -> Iterator[Option]:
            game, state = position.parts[index]
            # The wanted value may be above the part's own: some options have larger values.
            return self.values_of(game).options_with(state, part_values[index] ^ total)

        if total:
            yield from moves_by_part(position, winning_options)

    def _values(self, position: Position) -> tuple[tuple[int, ...], int]:
        for game, wanted in states_by_game(position).items():
            self.values_of(game).prepare(wanted)
        part_values = tuple([self.values_of(game).value(state) for game, state in position.parts])
        total = 0
        for value in part_values:
            total ^= value
        return part_values, total
