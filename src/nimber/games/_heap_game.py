"""What all games on one heap have in common."""

from collections.abc import Iterator

from nimber._model.code import Code
from nimber._model.game import Game
from nimber._model.rule import Rule
from nimber._model.states import Option, Split, State, whole_number
from nimber._model.text import listed
from nimber._model.traits import Formula, Traits
from nimber._render.drawings import piles


def heap_traits(code: Code | None = None, formula: Formula | None = None) -> Traits:
    """The wording and drawing of a heap, with the game's shortcuts."""
    return Traits(
        code=code, formula=formula, check=check_heap, noun="heap", describe=_describe, draw=piles
    )


def code_game(name: str, code: Code, formula: Formula | None = None) -> Game:
    """The game that a take-and-break code describes."""

    def rule(n: int) -> Iterator[State]:
        for option in code.options(n):
            yield option[0] if len(option) == 1 else Split(option)

    return Game(name, Rule(rule), heap_traits(code, formula))


def check_heap(heap: State) -> None:
    """Raise `InputError` unless this is the size of a heap."""
    if type(heap) is not int or heap < 0:
        whole_number(heap, "a heap")


def _describe(heap: int, option: Option, which: str) -> str:
    if len(option) == 1:
        return f"take {which} from {heap} to {option[0]}"
    if taken := heap - sum(option):
        return f"take {taken} from {which} ({heap}), leaving heaps of {listed(option)}"
    return f"split {which} ({heap}) into {listed(option)}"
