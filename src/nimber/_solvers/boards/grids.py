"""Drawn Cram boards, such as "..#/.../#..": rows of equal length, with `.` for a free cell."""

from collections.abc import Iterator
from typing import TypeAlias

# A row and a column.
Cell: TypeAlias = tuple[int, int]
Domino: TypeAlias = tuple[Cell, Cell]

_FREE, _COVERED = b".#"
_AS_BITS = str.maketrans(".#/", "100")


def size(board: str) -> tuple[int, int]:
    """The numbers of rows and columns."""
    width = board.find("/") if "/" in board else len(board)
    return (len(board) + 1) // (width + 1), width


def dominoes(board: str) -> Iterator[Domino]:
    """The places where a domino fits, in reading order.

    >>> list(dominoes("../.#"))
    [((0, 0), (0, 1)), ((0, 0), (1, 0))]
    """
    line = size(board)[1] + 1
    for at, cell in enumerate(board):
        if cell == ".":
            for other in (at + 1, at + line):
                if board.startswith(".", other):
                    yield divmod(at, line), divmod(other, line)


def covered(board: str, domino: Domino) -> str:
    """The board with a domino on it."""
    line = size(board)[1] + 1
    first, second = (row * line + column for row, column in domino)
    return f"{board[:first]}#{board[first + 1 : second]}#{board[second + 1 :]}"


def regions(board: str) -> Iterator[tuple[str, Cell]]:
    """Each connected region that has room for a domino, cropped, with its top left corner.

    >>> list(regions(".#./##."))
    [('./.', (0, 2))]
    """
    if "#" not in board:
        yield from [(board, (0, 0))] * (len(board) > 1)
        return
    line = size(board)[1] + 1
    # The padding stands for the rows above and below the board.
    unvisited = bytearray(board + "#" * line, "ascii")
    first = 0
    while (first := unvisited.find(_FREE, first)) >= 0:
        unvisited[first] = _COVERED
        region = [first]
        for at in region:
            for other in (at - line, at - 1, at + 1, at + line):
                if unvisited[other] == _FREE:
                    unvisited[other] = _COVERED
                    region.append(other)
        if len(region) > 1:
            yield _cropped(region, line)


def _cropped(region: list[int], line: int) -> tuple[str, Cell]:
    columns = {at % line for at in region}
    top, left = region[0] // line, min(columns)
    rows = [bytearray(b"#" * len(columns)) for _ in range(top, max(region) // line + 1)]
    for at in region:
        rows[at // line - top][at % line - left] = _FREE
    return b"/".join(rows).decode(), (top, left)


def blocks(board: str, side: int) -> int:
    """The number of free square blocks with this side, overlapping ones included.

    >>> blocks(".../.../..#", 2)
    3
    """
    corners, line = int("0" + board.translate(_AS_BITS), 2), size(board)[1] + 1
    for _ in range(side - 1):
        corners &= corners >> 1
        corners &= corners >> line
    return corners.bit_count()


def is_symmetric(board: str) -> bool:
    """Whether a half turn leaves the board as it is."""
    return board == board[::-1]


def middle(board: str) -> Domino | None:
    """The free cells at the centre of a symmetric board: a domino, or one cell given twice."""
    height, width = size(board)
    row, column = (height - 1) // 2, (width - 1) // 2
    if height % 2 == width % 2 == 0 or not board.startswith(".", row * (width + 1) + column):
        return None
    return (row, column), (height // 2, width // 2)
