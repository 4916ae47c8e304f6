"""The cost of running a rule, in steps of the interpreter, which is the same on every machine.

Counting moves is not enough: a rule may loop n times to yield one. Counting steps also lets us
stop such a rule at a huge state, where it would never return.
"""

import sys
from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

from nimber._model.game import Game
from nimber._model.states import Option, State


class _SpentError(BaseException):
    """Not an `Exception`, so that a rule's own handlers let it through."""


def steps_of(work: Callable[[], object], most: int) -> int | None:
    """Do the work and count its steps. None if it was stopped after `most` of them."""
    left = most

    def trace(*_: object) -> Any:
        nonlocal left
        left -= 1
        if left < 0:
            raise _SpentError
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    except _SpentError:
        return None
    finally:
        sys.settrace(before)
    return most - left


class Listing(NamedTuple):
    """The first options of a state, or all of them if it is `complete`."""

    options: list[Option]
    steps: int
    complete: bool


def list_options(game: Game, state: State, most_steps: int) -> Listing:
    """As many options as so many steps reach. A rule that fails has only given some of them."""
    results: list[Any] = []
    rule = game.bound_rule()
    try:
        steps = steps_of(lambda: results.extend(islice(rule(state), most_steps)), most_steps)
        options = [game.as_option(state, result) for result in results]
    except (Exception, SystemExit):  # noqa: BLE001 (the solvers report faults, where they matter)
        return Listing([], 0, complete=False)
    if steps is None or len(options) == most_steps:
        return Listing(options, most_steps, complete=False)
    return Listing(options, max(steps, len(options)), complete=True)
