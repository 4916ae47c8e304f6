"""Partizan games, in which Left and Right have different moves."""

from nimber._solvers.partizan.solver import PartizanSolver

__all__ = ["PartizanSolver"]
