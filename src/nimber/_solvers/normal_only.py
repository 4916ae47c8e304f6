"""Games whose parts are independent only in normal play."""

from dataclasses import dataclass

from nimber._model.errors import InputError
from nimber._model.game import Game
from nimber._model.traits import Traits


@dataclass(frozen=True, kw_only=True)
class NormalOnlyTraits(Traits):
    """The traits of a game whose rule would give wrong answers in misère play."""

    why_normal_only: str


def require_misere_rule(game: Game) -> None:
    """Raise `InputError` unless the game's rule describes its misère play too."""
    if game.kind != "impartial":
        raise InputError(f"misère theory is for impartial games, and {game} is a {game.kind} game")
    if isinstance(game.traits, NormalOnlyTraits):
        raise InputError(
            f"nimber does not solve misère {game}: {game.traits.why_normal_only}. "
            "Write a rule whose state is the whole position."
        )
