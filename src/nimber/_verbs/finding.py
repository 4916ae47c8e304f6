"""A solved position, with the solver that can say more about it."""

from collections.abc import Iterator
from dataclasses import dataclass

from nimber._model.errors import LimitError
from nimber._model.position import Move, Position
from nimber._model.progress import listener
from nimber._model.rule import Player
from nimber._model.verdict import Verdict
from nimber._render.solution import Report
from nimber._solvers.solver import Solver


@dataclass(frozen=True)
class Finding:
    """What lies behind a `Solution`."""

    position: Position
    verdict: Verdict
    solver: Solver
    first: Player | None = None
    misere: bool = False

    def best_move(self) -> Move | None:
        """A move that gets the outcome, if there is any move."""
        return self.solver.best_move(self.position, self.first)

    def winning_moves(self) -> Iterator[Move]:
        """Every winning move, lazily."""
        if self.verdict.outcome != "win":
            return iter(())
        return self.solver.winning_moves(self.position, self.first)

    def report(self, most_moves: int | None) -> Report:
        """The record to show, with at most so many winning moves. None asks for all."""
        best, moves, more = None, list[Move](), False
        try:
            best = self.best_move()
            for move in self.winning_moves():
                if more := len(moves) == most_moves:
                    break
                self.solver.job.spend(states=most_moves is None)
                moves.append(move)
        except LimitError as error:
            if most_moves is None:
                raise
            # The outcome is known, and is worth showing without the rest of the moves.
            listener().notice(f"The list of winning moves may be incomplete: {error}")
            more = True
        return Report(
            position=self.position,
            verdict=self.verdict,
            first=self.first,
            misere=self.misere,
            best_move=best,
            winning_moves=tuple(moves),
            more_moves=more,
            line=tuple(self.solver.line(self.position)),
            caveats=tuple(self.caveats()),
        )

    def caveats(self) -> list[str]:
        """What a conjectured verdict rests on."""
        if self.verdict.basis != "conjectured":
            return []
        return list(dict.fromkeys(self.solver.conjectures(self.position)))
