"""Subgraphs as integers: vertex v is bit v, and `reach[v]` is v with its neighbours."""

from collections.abc import Iterator, Sequence


def members(vertices: int) -> Iterator[int]:
    """The vertices of a set, from the lowest.

    >>> list(members(0b1101))
    [0, 2, 3]
    """
    while vertices:
        bit = vertices & -vertices
        yield bit.bit_length() - 1
        vertices ^= bit


def components(vertices: int, reach: Sequence[int]) -> Iterator[int]:
    """The connected parts of a subgraph."""
    while vertices:
        part = unvisited = vertices & -vertices
        vertices ^= part
        while unvisited and vertices:
            vertex = unvisited.bit_length() - 1
            found = reach[vertex] & vertices
            vertices ^= found
            part |= found
            unvisited ^= found | 1 << vertex
        yield part


class TreeNames:
    """Gives two trees the same name exactly when they have the same shape.

    >>> names, star = TreeNames(), [0b1111, 0b0011, 0b0101, 0b1001]
    >>> names.of(0b0111, star) == names.of(0b1011, star) != names.of(0b1111, star)
    True
    """

    def __init__(self) -> None:
        self._branches: dict[tuple[int, ...], int] = {}

    def of(self, tree: int, reach: Sequence[int]) -> tuple[int, ...]:
        """Strip the leaves, round by round, naming each by what it carries, down to the centre."""
        carried: dict[int, list[int]] = {vertex: [] for vertex in members(tree)}
        degree = {vertex: (reach[vertex] & tree).bit_count() - 1 for vertex in carried}
        leaves = [vertex for vertex in carried if degree[vertex] == 1]
        while len(carried) > 2:
            stripped, leaves = leaves, []
            for leaf in stripped:
                tree ^= 1 << leaf
                stem = (reach[leaf] & tree).bit_length() - 1
                carried[stem].append(self._branch(carried.pop(leaf)))
                degree[stem] -= 1
                if degree[stem] == 1:
                    leaves.append(stem)
        return tuple(sorted(map(self._branch, carried.values())))

    def _branch(self, carried: list[int]) -> int:
        return self._branches.setdefault(tuple(sorted(carried)), len(self._branches))
