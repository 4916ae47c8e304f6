"""Cram: both players place dominoes, either way round."""

from collections.abc import Iterator
from typing import Any

from nimber._model.decorators import built_in
from nimber._model.errors import InputError, LimitError
from nimber._model.states import Option
from nimber._model.text import brief, counted, ordinal
from nimber._model.traits import Strategy, Traits
from nimber._render import drawings
from nimber._solvers.boards import grids
from nimber._solvers.boards.cram import MIRROR, CramValues, least_work
from nimber.games._boards import drawn_rows, on_board, read_boards
from nimber.games._entry import Entry

MOST_CELLS = 2_000_000
# Above this, a board that mirroring settles is not searched as well.
_WORK_WORTH_WAITING_FOR = 15_000_000


def _read(arguments: tuple[Any, ...]) -> Iterator[str]:
    return read_boards(arguments, "cram", _rectangle, _drawn, "draw it, as in '..#/.../#..'")


def _rectangle(rows: int, columns: int) -> str:
    _require_size(rows, columns)
    return "/".join(["." * columns] * rows) if rows and columns else ""


def _drawn(drawing: Any) -> str:
    if isinstance(drawing, tuple):
        if len(drawing) == 2 and not any(isinstance(side, str | tuple) for side in drawing):
            return next(_read(drawing))
        if not all(isinstance(row, str) for row in drawing):
            raise InputError(f"a Cram board is two numbers or a drawing, not {brief(drawing)}")
        drawing = "/".join(drawing)
    if not drawing:
        return ""
    rows = drawn_rows(drawing)
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(
                f"the {ordinal(index)} row of the board has {counted(len(row), 'cell')}, and the "
                f"first has {len(rows[0]):,}. Fill out short rows with '#'."
            )
    _require_size(len(rows), len(rows[0]))
    return "/".join(rows)


def _require_size(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise LimitError(
            f"a Cram board has at most {MOST_CELLS:,} cells, and this one is {brief(rows)} by "
            f"{brief(columns)}. A single row of any length is a heap of dawsons-kayles."
        )


def _check(board: Any) -> None:
    if not isinstance(board, str) or _drawn(board) != board:
        raise InputError(f"a Cram board is drawn like '..#/.../#..', not {brief(board)}")


def _show(board: str) -> str:
    if not board:
        return "0,0"
    return board if "#" in board else "{}x{}".format(*grids.size(board))


def _describe(board: str, option: Option, which: str) -> str:
    line = grids.size(board)[1] + 1
    changed = (at for at, cell in enumerate(option[0]) if cell != board[at])
    first, second = divmod(next(changed), line), divmod(next(changed), line)
    return f"place a domino on {first} and {second}{on_board(which)}"


def _draw(board: str) -> drawings.Board | None:
    return drawings.board(*board.split("/"))


def _mirroring_wins(board: str) -> bool | None:
    if not grids.is_symmetric(board):
        return None
    middle = grids.middle(board)
    # A lone cell in the middle spoils the argument, and a domino there takes one move to cover.
    return False if middle is None else middle[0] != middle[1] or None


def _mirroring_options(board: str) -> Iterator[Option]:
    if middle := grids.middle(board):
        yield (grids.covered(board, middle),)
        raise LimitError("the board is too large to search for other winning moves.")


def _mirroring_reason(board: str) -> list[str]:
    if grids.middle(board) is None:
        return [MIRROR]
    return [
        "A half turn maps the free cells onto themselves. The first player covers the two in the "
        "middle, then answers each domino with its image, and so moves last."
    ]


def _is_searchable(board: str) -> bool:
    """Whether the values have a theorem of their own for the board, or the search is short."""
    is_rectangle = "#" not in board
    if is_rectangle and (min(grids.size(board)) <= 2 or grids.middle(board) is None):
        return True
    return least_work(board) <= _WORK_WORTH_WAITING_FOR


@built_in(
    "cram",
    Traits(
        values=CramValues,
        strategy=Strategy(
            wins=_mirroring_wins,
            winning_options=_mirroring_options,
            reason=_mirroring_reason,
            searchable=_is_searchable,
        ),
        read=_read,
        check=_check,
        noun="board",
        show=_show,
        describe=_describe,
        draw=_draw,
    ),
)
def cram(board: str) -> Iterator[str]:
    """Place a domino on two free cells, across or down. Give a board's size, or draw it.

    >>> from nimber import grundy, solve
    >>> grundy(cram(3, 6))
    4
    >>> print(solve(cram("..#/.../#.#")).best_move)
    place a domino on (0, 0) and (0, 1)
    """
    for domino in grids.dominoes(board):
        yield grids.covered(board, domino)


ENTRIES = [
    Entry(
        name="cram",
        game=cram,
        rule="Place a domino on two free cells, across or down.",
        example="cram 3x4",
        reach="regions of about 45 cells, and larger ones that are strips or symmetric",
    )
]
