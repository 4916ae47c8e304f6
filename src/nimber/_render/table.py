"""Tables as text, JSON and files. A table can be huge, so each form comes in pieces."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

_HEAPS_A_ROW = 10
_CELLS_A_PIECE = 100_000


def key_of(table: NDArray[Any]) -> str:
    """What a table holds."""
    return "wins" if table.dtype == bool else "values"


def as_text(table: NDArray[Any], corner: str, may_draw: bool) -> Iterator[str]:
    """Lines of a grid. Heaps go ten to a row, so a cell's heap is its two headings added."""
    flat, marks = table.ndim == 1, "-W" if may_draw else "LW"
    columns = min(_HEAPS_A_ROW, len(table)) if flat else table.shape[1]
    headings = [f"+{n}" if flat else str(n) for n in range(columns)]
    width = max(len(headings[-1]), len(str(int(table.max()))))
    margin = max(len(corner), len(str(len(table) - 1)))

    def line(label: object, cells: list[Any]) -> str:
        return f"{label!s:>{margin}} |" + "".join([f" {cell:>{width}}" for cell in cells])

    yield line(corner, headings)
    yield "-" * margin + "-+" + "-" * (columns * (width + 1))
    for start in range(0, len(table), columns if flat else 1):
        cells = (table[start : start + columns] if flat else table[start]).tolist()
        yield line(start, [marks[cell] for cell in cells] if table.dtype == bool else cells)
    if may_draw:
        yield "A dash is a loss or a draw, which solve tells apart."


def as_json(table: NDArray[Any], game: str) -> Iterator[str]:
    """Pieces of the object that `table --json` prints."""
    yield f'{{"game": {json.dumps(game)}, "{key_of(table)}": ['
    for start, piece in _pieces(table):
        yield ", " * bool(start) + json.dumps(piece.tolist())[1:-1]
    yield "]}\n"


def as_csv(table: NDArray[Any], names: tuple[str, ...]) -> Iterator[str]:
    """Pieces of a CSV file with a line for each state. Wins are 1 and losses 0."""
    yield ",".join([*names, "wins" if table.dtype == bool else "grundy"]) + "\n"
    for start, piece in _pieces(table):
        rows = enumerate(piece.astype(np.int64).tolist(), start)
        if table.ndim == 1:
            yield "".join([f"{n},{value}\n" for n, value in rows])
        else:
            yield "".join([f"{a},{b},{value}\n" for a, row in rows for b, value in enumerate(row)])


def _pieces(table: NDArray[Any]) -> Iterator[tuple[int, NDArray[Any]]]:
    step = max(1, _CELLS_A_PIECE * len(table) // table.size)
    return ((start, table[start : start + step]) for start in range(0, len(table), step))
