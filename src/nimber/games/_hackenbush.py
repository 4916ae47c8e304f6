"""Green Hackenbush: cut an edge, and all that is no longer connected to the ground falls."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from nimber._model.errors import InputError
from nimber._model.game import Game
from nimber._model.graph import Graph, as_graph
from nimber._model.limits import Job
from nimber._model.progress import listener
from nimber._model.rule import Rule
from nimber._model.states import Option, State, distinct
from nimber._model.text import brief
from nimber._model.traits import Traits
from nimber._model.values import Values
from nimber._model.verdict import Basis
from nimber._solvers.hackenbush import Bush
from nimber.games._entry import Entry

Edge: TypeAlias = tuple[Hashable, Hashable]


def green_hackenbush(graph: Any) -> Game:
    """Green Hackenbush on a graph, whose edges have no direction. The position is the ground.

    Each listed edge counts, loops and repeats too. Only a dict that lists every edge from both of
    its ends has each counted once. After a move the state is the ground and the edges cut.

    >>> from nimber import solve
    >>> bush = green_hackenbush([("ground", "a"), ("a", "b"), ("a", "c"), ("b", "c"), ("c", "d")])
    >>> answer = solve(bush("ground"))
    >>> answer.grundy, str(answer.best_move)
    (1, "cut the edge from 'ground' to 'a'")
    """
    given = as_graph(graph)
    picture = _Picture(given, _edges(given, is_mapping=isinstance(graph, Mapping)))
    traits = Traits(
        values=partial(_FusedValues, picture),
        check=picture.standing,
        noun="bush",
        describe=_describe,
    )
    return Game(given.label("green-hackenbush"), Rule(picture.moves), traits)


def _edges(graph: Graph, *, is_mapping: bool) -> list[Edge]:
    edges = list(graph.edges())
    counts = Counter(edges)
    two_way = all(counts[head, tail] == count for (tail, head), count in counts.items())
    if not two_way or all(tail == head for tail, head in edges):
        return edges
    if not is_mapping:
        listener().notice("Every edge is listed in both directions, so each counts as two edges.")
        return edges
    order = {vertex: at for at, vertex in enumerate(graph.successors)}
    return [(tail, head) for tail, head in edges if order[tail] <= order[head]]


class _Standing(NamedTuple):
    ground: Hashable
    cut: set[int]


class _Picture:
    """The whole graph. A state is its ground, alone or with the edges that were cut from it."""

    def __init__(self, graph: Graph, edges: list[Edge]) -> None:
        self._name = graph.source or "the graph"
        self._edges = edges
        self._first = {edge: number for number, edge in reversed(list(enumerate(edges)))}
        self.incidence: dict[Hashable, list[tuple[int, Hashable]]] = {
            vertex: [] for vertex in graph.successors
        }
        for number, (tail, head) in enumerate(edges):
            self.incidence[tail].append((number, head))
            if head != tail:
                self.incidence[head].append((number, tail))

    def standing(self, state: State) -> _Standing:
        """The state's ground and cut edges, or an `InputError` if it is no state of this graph."""
        if state in self.incidence:
            return _Standing(state, set())
        try:
            ground, pairs = state
            wanted, cut = Counter(pairs), set()
            for tail in {tail for tail, _ in wanted}:
                for number, _ in self.incidence[tail]:
                    if wanted[self._edges[number]] and number not in cut:
                        wanted[self._edges[number]] -= 1
                        cut.add(number)
            if ground in self.incidence and isinstance(pairs, tuple) and not wanted.total():
                return _Standing(ground, cut)
        except (TypeError, ValueError, KeyError):
            pass
        raise InputError(f"{self._name} has no vertex {brief(state)}")

    def after(self, standing: _Standing, edge: int) -> State:
        """The state once an edge is cut. Earlier cuts in a branch that has fallen are forgotten."""
        cut = standing.cut | {edge}
        left = Bush(self.incidence, standing.ground, cut).numbers
        # Repeats of an edge are alike, so they are put in the place of the first.
        pairs = sorted((self._edges[number] for number in cut), key=self._first.__getitem__)
        return standing.ground, tuple(pair for pair in pairs if pair[0] in left or pair[1] in left)

    def moves(self, state: State) -> Iterator[State]:
        """The rule."""
        standing = self.standing(state)
        vertices = Bush(self.incidence, *standing).numbers
        edges = {number for vertex in vertices for number, _ in self.incidence[vertex]}
        return (self.after(standing, edge) for edge in sorted(edges - standing.cut))


class _FusedValues(Values):
    def __init__(self, picture: _Picture, game: Game, job: Job) -> None:
        super().__init__(game, job)
        self._picture = picture
        self._known: dict[State, int] = {}

    def value(self, state: State) -> int:
        if state not in self._known:
            self._known[state] = self._bush(state).value
        return self._known[state]

    def basis(self, state: State) -> Basis:
        return "proved"

    def reason(self, state: State) -> str:
        return (
            "By the fusion principle each cycle shrinks to a vertex, and its edges to loops of "
            "value 1. Branches at a vertex XOR, and an edge below a branch adds 1 to its value."
        )

    def options_with(self, state: State, value: int) -> Iterator[Option]:
        standing = self._picture.standing(state)
        cuts = self._bush(state).cuts_to(value, partial(self.job.spend, 0))
        return distinct((self._picture.after(standing, edge),) for edge in cuts)

    def _bush(self, state: State) -> Bush:
        bush = Bush(self._picture.incidence, *self._picture.standing(state))
        self.job.spend(1, bush.size)
        return bush


def _describe(state: State, option: Option, which: str) -> str:
    ground, pairs = option[0]
    ((tail, head),) = Counter(pairs) - Counter(() if state == ground else state[1])
    where = "" if which == "the bush" else f" in {which}"
    return f"cut the edge from {tail!r} to {head!r}{where}"


ENTRIES = [
    Entry(
        name="green-hackenbush",
        build=green_hackenbush,
        takes="graph",
        rule="Cut one edge of a graph. All that is no longer connected to the ground falls. "
        "The position is the vertex that is the ground.",
        example="green-hackenbush:edges.csv a",
        reach="millions of edges, by the fusion principle",
    )
]
