"""Games in which play can go on for ever, which is a draw."""

from nimber._solvers.loopy.solver import LoopySolver

__all__ = ["LoopySolver"]
