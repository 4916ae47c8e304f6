"""A game's `canonical` function, as every search has to call it."""

from collections.abc import Callable

from nimber._model import faults
from nimber._model.errors import NimberError
from nimber._model.game import Game
from nimber._model.states import State, freeze


def canonical_of(game: Game) -> Callable[[State], State]:
    """The map from a state to the one that stands for it. A fault in it is a `RuleError`."""
    function, shape = game.traits.canonical, game.shape
    if function is None:
        return lambda state: state

    def canonical(state: State) -> State:
        try:
            key = function(state)
        except (NimberError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise faults.raised(function, state, error, "the canonical function") from error
        return faults.checked_canonical(function, shape, state, freeze(key))

    return canonical
