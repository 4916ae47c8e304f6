"""What a partizan game may bring beyond its rule."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from nimber._model.game import Game
from nimber._model.rule import Player
from nimber._model.states import State
from nimber._model.traits import Traits
from nimber._model.verdict import Basis
from nimber._solvers.recursion import Spend

# Taking a state apart takes about as long as a plain rule needs for this many moves.
_COST_OF_COMPONENTS = 40


class LoneEngine(Protocol):
    """Finds the winner of one game's states in normal play, when they are played alone."""

    def wins(self, state: State, player: Player) -> bool:
        """Whether the player wins, moving first. After an exception it can be asked again."""

    def basis(self, state: State) -> Basis:
        """The grounds for an outcome that has been asked for."""


@dataclass(frozen=True, kw_only=True)
class PartizanTraits(Traits):
    """All optional."""

    # (state) -> its independent parts, each as one state that stands for the symmetric ones
    components: Callable[[State], Iterable[State]] | None = None
    engine: Callable[[Game, Spend], LoneEngine] | None = None


def components(spend: Spend, game: Game, state: State) -> Iterable[State]:
    """The independent parts of a state, as far as the game knows them."""
    traits = game.traits
    if isinstance(traits, PartizanTraits) and traits.components:
        spend(0, _COST_OF_COMPONENTS)
        return traits.components(state)
    return (state,)
