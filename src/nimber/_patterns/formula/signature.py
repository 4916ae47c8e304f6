"""What a formula takes and gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from nimber._model.verdict import Target
from nimber._patterns.formula.tree import TRUE, Expr

# The arguments of a formula, in order. Each is a number, or a tuple of them for the piles.
Row: TypeAlias = tuple[Any, ...]


@dataclass(frozen=True, kw_only=True)
class Signature:
    """The arguments are the numbers of the state, then any piles, then the parameters."""

    target: Target = "grundy"
    numbers: tuple[str, ...] = ()
    piles: str | None = None
    params: tuple[str, ...] = ()
    # Where an argument starts, if not at 0.
    least: Mapping[str, int] = field(default_factory=dict)
    # The test for the positions that the formula is about.
    scope: Expr = TRUE

    @property
    def state(self) -> tuple[str, ...]:
        """The names of the arguments that make up the state."""
        return self.numbers + ((self.piles,) if self.piles else ())

    @property
    def names(self) -> tuple[str, ...]:
        """The names of all the arguments."""
        return self.state + self.params

    @property
    def is_heap(self) -> bool:
        """Whether the state is one number."""
        return len(self.numbers) == 1 and not self.piles
