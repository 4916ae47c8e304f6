"""Finding the options that a formula gives some value, from a state that may have 10^18."""

import time
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import product
from operator import xor
from typing import TypeAlias

from nimber._model.game import Game
from nimber._model.states import Option, State, distinct, numbers_of
from nimber._patterns.effort import list_options

# Which of a state's numbers a move lowers, all by the same amount.
Ray: TypeAlias = tuple[int, ...]

_FIRST_STEPS = 20_000
_MOST_STEPS = 2_000_000
_BACKSTOP_SECONDS = 4.0
_NEARBY = 40
_TRIAL_SIZES = (97, 128, 210, 333)


class OptionSearch:
    """Looks through a state's options. Afterwards, `complete` says whether it saw them all."""

    def __init__(self, game: Game, state: State) -> None:
        self._game, self._state = game, state
        self.complete = False

    def matching(self, is_wanted: Callable[[Option], bool], value: int) -> Iterator[Option]:
        """The distinct options that are wanted. They have this value, which is a hint."""
        deadline = time.monotonic() + _BACKSTOP_SECONDS
        for option in distinct(self._candidates(value)):
            if time.monotonic() > deadline:
                return
            if is_wanted(option):
                yield option

    def first(self) -> Option | None:
        """Any option, if one can be found."""
        return next(self._candidates(0), None)

    def _candidates(self, value: int) -> Iterator[Option]:
        for steps in (_FIRST_STEPS, _MOST_STEPS):
            listing = list_options(self._game, self._state, steps)
            yield from listing.options
            if listing.complete:
                self.complete = True
                return
            if steps == _FIRST_STEPS and (guesses := list(self._guesses(value))):
                yield from guesses
                return

    def _guesses(self, value: int) -> Iterator[Option]:
        """Likely options of the kinds that the rule allows without limit on small states."""
        numbers = numbers_of(self._state)
        if not numbers or len(numbers) > 200:
            return
        places = range(len(numbers))
        total = reduce(xor, numbers, 0)
        for ray in dict.fromkeys([*((at,) for at in places), tuple(places)]):
            if not self._is_unlimited(numbers, ray):
                continue
            own, room = numbers[ray[0]], min(numbers[at] for at in ray)
            marks = [value, own ^ total ^ value, 0, own, own - room, 2 * value, *numbers[:8]]
            for mark, shift in product(marks, sorted(range(-_NEARBY, _NEARBY), key=abs)):
                if 0 < (take := own - mark - shift) <= room:
                    yield self._option(_lowered(numbers, ray, take))

    def _is_unlimited(self, numbers: tuple[int, ...], ray: Ray) -> bool:
        # A large parameter may be just the limit that small states never meet.
        if any(type(x) is int and x > min(_TRIAL_SIZES) for x in self._game.params.values()):
            return False
        for size, rise in product(_TRIAL_SIZES, (7, -7)):
            small = tuple(size + rise * (at % 5) for at in range(len(numbers)))
            listed = set(
                list_options(self._game, self._option(small)[0], 50 * _FIRST_STEPS).options
            )
            takes = range(1, min(small[at] for at in ray) + 1)
            if any(self._option(_lowered(small, ray, take)) not in listed for take in takes):
                return False
        return True

    def _option(self, numbers: tuple[int, ...]) -> Option:
        return (numbers,) if type(self._state) is tuple else numbers


def _lowered(numbers: tuple[int, ...], ray: Ray, take: int) -> tuple[int, ...]:
    return tuple(number - take * (at in ray) for at, number in enumerate(numbers))
