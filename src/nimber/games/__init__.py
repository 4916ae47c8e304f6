"""The built-in games. `nimber games` lists them with their rules.

>>> from nimber import grundy
>>> from nimber.games import kayles, nim
>>> grundy(kayles(5) + nim(3))
7
"""

from importlib import import_module
from typing import TYPE_CHECKING

from nimber.games._catalogue import FAMILIES as _FAMILIES

__all__ = [
    "all_but",
    "chomp",
    "cram",
    "dawsons_chess",
    "dawsons_kayles",
    "domineering",
    "euclid",
    "fibonacci_nim",
    "graph",
    "green_hackenbush",
    "grundys_game",
    "kayles",
    "knight",
    "lasker",
    "mock_turtles",
    "moore",
    "nim",
    "node_kayles",
    "octal",
    "officers",
    "partizan_subtraction",
    "predict_the_winner",
    "ruler",
    "staircase",
    "stone_game",
    "stone_game_2",
    "stone_game_3",
    "stone_game_7",
    "subtract_a_square",
    "subtraction",
    "treblecross",
    "turning_corners",
    "turning_turtles",
    "wythoff",
]

if TYPE_CHECKING:
    from nimber.games._chomp import chomp
    from nimber.games._coins import mock_turtles, ruler, turning_corners, turning_turtles
    from nimber.games._cram import cram
    from nimber.games._domineering import domineering
    from nimber.games._euclid import euclid
    from nimber.games._fibonacci_nim import fibonacci_nim
    from nimber.games._graph import graph
    from nimber.games._hackenbush import green_hackenbush
    from nimber.games._knight import knight
    from nimber.games._lasker import lasker
    from nimber.games._nim import nim
    from nimber.games._node_kayles import node_kayles
    from nimber.games._octal import (
        dawsons_chess,
        dawsons_kayles,
        grundys_game,
        kayles,
        octal,
        officers,
        treblecross,
    )
    from nimber.games._partizan_subtraction import partizan_subtraction
    from nimber.games._piles import moore, staircase
    from nimber.games._stone_games import (
        predict_the_winner,
        stone_game,
        stone_game_2,
        stone_game_3,
        stone_game_7,
    )
    from nimber.games._subtraction import all_but, subtract_a_square, subtraction
    from nimber.games._wythoff import wythoff
else:

    def __getattr__(name: str) -> object:
        for family, names in _FAMILIES.items():
            if name in names:
                return getattr(import_module(f"nimber.games.{family}"), name)
        raise AttributeError(f"module 'nimber.games' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
