"""How long a game can be made to last."""

from itertools import chain, islice

from nimber._model.game import Game
from nimber._model.position import Part
from nimber._model.states import Option, State
from nimber._solvers.whole import players_of


class LongestPlay:
    """The most moves that can still be made, which adds over the parts of a sum."""

    def __init__(self, most_moves: int) -> None:
        self._moves_left = most_moves
        self._known: dict[Part, int] = {}

    def length(self, game: Game, option: Option) -> int | None:
        """The length of the longest play, or None once that takes too many moves to find."""
        stack = list(option)
        while stack:
            if Part(game, stack[-1]) in self._known:
                stack.pop()
                continue
            options = self._options(game, stack[-1])
            if self._moves_left < 0:
                return None
            missing = [state for state in chain(*options) if Part(game, state) not in self._known]
            if missing:
                stack += missing
            else:
                lengths = [1 + self._total(game, after) for after in options]
                self._known[Part(game, stack.pop())] = max(lengths, default=0)
        return self._total(game, option)

    def _total(self, game: Game, option: Option) -> int:
        return sum(self._known[Part(game, state)] for state in option)

    def _options(self, game: Game, state: State) -> list[Option]:
        every = chain.from_iterable(game.options(state, player) for player in players_of(game))
        options = list(islice(every, max(self._moves_left, 0) + 1))
        self._moves_left -= len(options)
        return options
