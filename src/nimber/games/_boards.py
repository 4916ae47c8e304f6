"""Reading the boards of Cram and Chomp from the arguments of a call."""

from collections.abc import Callable, Iterator
from typing import Any

from nimber._model.errors import InputError
from nimber._model.states import State, whole_number
from nimber._model.text import brief


def read_boards(
    arguments: tuple[Any, ...],
    game: str,
    rectangle: Callable[[int, int], State],
    given: Callable[[Any], State],
    other_forms: str,
) -> Iterator[State]:
    """A state for each pair of numbers, and for each argument that is not a number."""
    advice = f"Give its rows and columns, as in {game} 3x4, or {other_forms}."
    if not arguments:
        raise InputError(f"{game} needs a board. {advice}")
    rest = iter(arguments)
    for first in rest:
        if isinstance(first, str | tuple):
            yield given(first)
            continue
        rows, second = whole_number(first, "the number of rows"), next(rest, "")
        if isinstance(second, str | tuple):
            raise InputError(f"the number {brief(rows)} is only half of a board. {advice}")
        yield rectangle(rows, whole_number(second, "the number of columns"))


def drawn_rows(drawing: str) -> list[str]:
    """The rows of a drawn board, which has `/` or white space between them."""
    rows = [row for word in drawing.split() for row in word.strip("/").split("/")]
    if strange := set("".join(rows)) - set(".#"):
        raise InputError(
            f"the board {brief(drawing)} has {min(strange)!r} in it. Draw a free square as '.' and "
            "any other as '#', with '/' between rows."
        )
    if not rows or not all(rows):
        raise InputError(f"the board {brief(drawing)} has an empty row")
    return rows


def on_board(which: str) -> str:
    """The end of a sentence about a move, which names the board only if there are several."""
    return "" if which == "the board" else f" of {which}"
