"""Which of the page's boards shows a part. Each name is a key in static/boards/index.js."""

from collections.abc import Sequence

from nimber._model.position import Part
from nimber._model.states import Option
from nimber._render.drawings import Board, Piles

MOST_STONES = 60
LONGEST_SIDE = 20
_GRIDS = {
    "wythoff": "queen",
    "knight": "knights",
    "cram": "dominoes",
    "domineering": "dominoes",
    "chomp": "chocolate",
}


def board_for(part: Part, options: Sequence[Option]) -> str | None:
    """The board on which the part can be played by clicking, if there is one."""
    drawing = part.drawing()
    if isinstance(drawing, Board):
        fits = 0 < len(drawing.rows[0]) <= LONGEST_SIDE and len(drawing.rows) <= LONGEST_SIDE
        return _GRIDS.get(part.game.name) if fits else None
    if _is_heap(part, options) and part.state <= MOST_STONES:
        return "pins" if _takes_from_the_middle(part, options) else "stones"
    # Fibonacci Nim's state is more than its heap.
    return "stones" if part.game.traits.noun == "heap" and isinstance(drawing, Piles) else None


def _is_heap(part: Part, options: Sequence[Option]) -> bool:
    """A user's rule counts as a game on heaps while its moves only take tokens or split them."""
    if part.game.traits.noun not in ("heap", "part"):
        return False
    sizes = [part.state, *[size for option in options for size in option]]
    return all(type(size) is int and size >= 0 for size in sizes) and all(
        sum(option) < part.state + (len(option) > 1) for option in options
    )


def _takes_from_the_middle(part: Part, options: Sequence[Option]) -> bool:
    if code := part.game.traits.code:
        digits = code.digits(MOST_STONES)
        return any(take and 2 in digit.heap_counts for take, digit in digits)
    return any(len(option) == 2 and sum(option) < part.state for option in options)
