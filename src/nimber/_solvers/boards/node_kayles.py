"""Grundy values of Node Kayles. A state is the tuple of the vertices that are left."""

from collections.abc import Collection, Hashable, Iterator, Mapping
from typing import TypeAlias

from nimber._model.game import Game
from nimber._model.limits import Job
from nimber._solvers.boards.chains import chain
from nimber._solvers.boards.pieces import Piece, PieceValues
from nimber._solvers.boards.searched import Searched, Searches

Vertices: TypeAlias = tuple[Hashable, ...]
Neighbours: TypeAlias = Mapping[Hashable, Collection[Hashable]]

_CHAIN = (
    "A path of n vertices plays as a heap of n in Dawson's Chess, whose values have period 34, "
    "and every move on a cycle leaves a path."
)


def without(vertices: Vertices, chosen: Hashable, neighbours: Neighbours) -> Vertices:
    """What is left when a vertex is taken, with its neighbours."""
    taken = {chosen, *neighbours[chosen]}
    return tuple([vertex for vertex in vertices if vertex not in taken])


def induced(vertices: Vertices, neighbours: Neighbours) -> Neighbours:
    """The subgraph on these vertices."""
    inside = set(vertices)
    return {
        vertex: [other for other in neighbours[vertex] if other in inside] for vertex in vertices
    }


class NodeKaylesValues(PieceValues):
    """The pieces are the connected components."""

    def __init__(self, game: Game, job: Job, neighbours: Neighbours) -> None:
        super().__init__(game, job)
        self._neighbours = neighbours
        self._searches = Searches(job)

    def cut(self, state: Vertices) -> Iterator[tuple[Vertices, None]]:
        left = set(state)
        for first in state:
            if first in left:
                left.remove(first)
                component = [first]
                for vertex in component:
                    found = [other for other in self._neighbours[vertex] if other in left]
                    left.difference_update(found)
                    component += found
                yield tuple(component), None

    def piece(self, shape: Vertices) -> Piece:
        graph = induced(shape, self._neighbours)
        return chain(graph, _CHAIN) or Searched(graph, self._searches)

    def after(self, state: Vertices, place: None, play: Hashable) -> Vertices:
        return without(state, play, self._neighbours)
