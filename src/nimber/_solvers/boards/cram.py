"""Grundy values of Cram. A state is a drawn board."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

from nimber._model.errors import LimitError
from nimber._model.game import Game
from nimber._model.limits import COMPILED_MOVES_PER_MOVE, MORE_MOVES, Job
from nimber._solvers.boards import grids
from nimber._solvers.boards.chains import Path, chain
from nimber._solvers.boards.costs import COST_OF_A_MOVE
from nimber._solvers.boards.grids import Cell, Domino
from nimber._solvers.boards.pieces import Piece, PieceValues
from nimber._solvers.boards.searched import MOST_VERTICES, WORD, Packed, Searched, Searches

MIRROR = (
    "A half turn maps the free cells onto themselves, and no domino meets its own image. So the "
    "second player answers each domino with its image and moves last, and the value is 0."
)
_STRIP = (
    "A strip of n cells plays as a heap of n in Dawson's Kayles, whose values have period 34, and "
    "every move on a ring leaves a strip."
)
_TWO_ROWS = (
    "A board of 2 by n has value n mod 2. By induction, a domino across both rows changes that "
    "parity, and a domino along one is answered by the one beside it, which restores it."
)


def least_work(region: str) -> float:
    """A low estimate of a search's moves, as `Limits` counts them, fitted on rectangles."""
    height, width = grids.size(region)
    doublings = 0.55 * grids.blocks(region, 2) + 0.4 * grids.blocks(region, 3)
    compiled = height * width <= WORD
    cost = COST_OF_A_MOVE / COMPILED_MOVES_PER_MOVE if compiled else region.count(".")
    return cost * math.exp2(min(doublings, 200))


@dataclass(frozen=True)
class _Proved:
    """A region whose value is known. Apart from some that win, its moves take a search."""

    value: int
    theorem: str
    searched: Callable[[], Piece]
    winning: Sequence[Domino] = ()

    def plays_to(self, value: int) -> Iterator[Domino]:
        if value == 0:
            yield from self.winning
        yield from self.searched().plays_to(value)


class CramValues(PieceValues):
    """The pieces are the connected regions of free cells."""

    def __init__(self, game: Game, job: Job) -> None:
        super().__init__(game, job)
        self._searches = Searches(job)

    def cut(self, state: str) -> Iterator[tuple[str, Cell]]:
        return grids.regions(state)

    def piece(self, shape: str) -> Piece:
        sides = grids.size(shape)
        if 1 in sides:
            return Path(list(grids.dominoes(shape)), _STRIP)
        searched = cache(partial(self._searched, shape))
        if grids.is_symmetric(shape) and not grids.middle(shape):
            return _Proved(0, MIRROR, searched)
        if 2 in sides and "#" not in shape:
            return _Proved(1, _TWO_ROWS, searched, _rungs(*sides))
        return searched()

    def after(self, state: str, place: Cell, play: Domino) -> str:
        first, second = ((place[0] + row, place[1] + column) for row, column in play)
        return grids.covered(state, (first, second))

    def _searched(self, region: str) -> Piece:
        height, width = grids.size(region)
        # Without a block of two by two, it may be a winding strip, which needs no search.
        if grids.blocks(region, 2) and (
            least_work(region) > self.job.limits.moves or region.count(".") > MOST_VERTICES
        ):
            raise _too_large(region)
        overlaps = _overlaps(list(grids.dominoes(region)))
        packed = _packed(list(overlaps), height, width) if height * width <= WORD else None
        return chain(overlaps, _STRIP) or Searched(overlaps, self._searches, packed)


def _rungs(height: int, width: int) -> list[Domino]:
    """The dominoes across both rows of a board of two rows, or of two columns."""
    if height == 2:
        return [((0, column), (1, column)) for column in range(width)]
    return [((row, 0), (row, 1)) for row in range(height)]


def _overlaps(dominoes: list[Domino]) -> dict[Domino, list[Domino]]:
    """Each domino with those that it rules out."""
    covering: dict[Cell, list[Domino]] = {}
    for domino in dominoes:
        for cell in domino:
            covering.setdefault(cell, []).append(domino)
    return {
        domino: [other for cell in domino for other in covering[cell] if other != domino]
        for domino in dominoes
    }


def _packed(dominoes: list[Domino], height: int, width: int) -> Packed:
    """The region on a word, turned so that its rows are the shorter side."""
    down, across = (width, 1) if width <= height else (1, height)
    cleared = [sum(1 << row * down + column * across for row, column in pair) for pair in dominoes]
    whole = 0
    for cells in cleared:
        whole |= cells
    return Packed(min(height, width), whole, cleared)


def _too_large(region: str) -> LimitError:
    height, width = grids.size(region)
    what = f"a region of {region.count('.'):,} free cells, {height:,} by {width:,},"
    if height * width > WORD:
        return LimitError(
            f"{what} is too large to search. Cram boards are in reach up to about 45 cells."
        )
    return LimitError(
        f"{what} needs a longer search than the limit on moves allows. Give it more room with "
        f"--memory, and {MORE_MOVES}."
    )
