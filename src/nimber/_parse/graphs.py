"""Graphs from files: a list of edges, or JSON."""

import csv
import json
import re
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import chain, islice
from typing import Any

from nimber._model.errors import InputError
from nimber._model.graph import Graph
from nimber._model.progress import listener
from nimber._model.text import brief
from nimber._parse.files import QUOTED, name_of, numbered_lines, read_text
from nimber._parse.vertices import INTEGER, vertex

_LINES_SAMPLED = 50
_MOST_TITLE_LINES = 5
_SEPARATORS = ("->", "\N{RIGHTWARDS ARROW}", "\t", ";", ",")
_NAME = re.compile(r""""((?:[^"]|"")*)"|'([^']*)'(?!\S)|(\S+)""")
_QUOTED = re.compile(QUOTED)
_NOT_JSON = re.compile(r"^[ \t]*+(?:#|//|```).*", re.MULTILINE)
_TAILS = {"from", "source", "src", "tail", "start", "parent", "origin", "node1", "vertex1"}
_HEADS = {"to", "target", "dst", "dest", "destination", "head", "end", "child", "node2", "vertex2"}

Line = tuple[int, str]


def read_graph(path: str) -> Graph:
    """The graph in a file, or on standard input for `-`."""
    return graph_from_text(read_text(path), path)


def graph_from_text(text: str, path: str) -> Graph:
    """The graph that the text of the file at `path` describes."""
    _, first = next(numbered_lines(text), (0, ""))
    graph = _from_json(text, path) if first.startswith(("{", "[")) else _from_edge_list(text, path)
    if not graph.successors:
        raise InputError(f"{name_of(path)} has no edges")
    return graph


class _Vertices(dict[str, Hashable]):
    """Reads each name once, so that every mention of a vertex is the same object."""

    def __missing__(self, name: str) -> Hashable:
        found = self[name] = vertex(name)
        return found


def _from_edge_list(text: str, path: str) -> Graph:
    lines = numbered_lines(text)
    sample = list(islice(lines, _LINES_SAMPLED))
    separator = _separator_of_most([line for _, line in sample])
    skipped, columns = _preamble(sample, separator)
    for number, line in sample[: 0 if columns else skipped]:
        listener().notice(f"{name_of(path)}, line {number}: skipped the heading {brief(line)}")
    vertices = _Vertices()

    def edges() -> Iterator[tuple[Hashable, Hashable]]:
        for number, line in chain(sample[skipped:], lines):
            names = _names(line, separator)
            if columns and len(names) > max(columns):
                names = [names[column] for column in columns if names[column]]
            if len(names) == 2 and all(names):
                yield vertices[names[0]], vertices[names[1]]
            elif len(names) == 1:
                vertices[names[0]]
            else:
                raise InputError(
                    f"{name_of(path)}, line {number}: an edge is two names, as in 'a b', 'a,b' "
                    f"or 'a -> b', not {brief(line)}"
                )

    successors = dict(Graph.of(edges()).successors)
    graph = Graph({found: successors.get(found, ()) for found in vertices.values()}, path)
    if sample[skipped:]:
        _warn_of_doubts(graph, _names(sample[skipped][1], separator))
    return graph


def _separator(line: str) -> str | None:
    """What stands between the names in a line. None is white space."""
    bare = _QUOTED.sub("q", line).rstrip(",;")
    return next((separator for separator in _SEPARATORS if separator in bare), None)


def _separator_of_most(lines: list[str]) -> str | None:
    # From the end, so that a tie goes against a title.
    counts = Counter(map(_separator, reversed(lines)))
    return counts.most_common(1)[0][0] if lines else None


def _names(line: str, separator: str | None) -> list[str]:
    if '"' not in line and "'" not in line:
        names = line.split(separator)
        if len(names) == 2 and not line.endswith((",", ";")) and (separator or "," not in line):
            return [names[0].strip(), names[1].strip()]
    if line.count('"') % 2:
        return []
    if separator is None or separator not in line:
        separator = _separator(line)
    line = line.rstrip(",; \t")
    if separator is None:
        return [a.replace('""', '"') or b or c for a, b, c in _NAME.findall(line)]
    try:
        cells = csv.reader([line.replace(separator, "\0")], delimiter="\0", skipinitialspace=True)
        return [_unquoted(cell.replace("\0", separator).strip()) for cell in next(cells)]
    except csv.Error:
        return []


def _unquoted(name: str) -> str:
    return name[1:-1] if len(name) > 2 and name[0] == name[-1] == "'" else name


def _preamble(sample: list[Line], separator: str | None) -> tuple[int, tuple[int, int] | None]:
    """How many lines are a title or a header, and the columns that a header gives the ends."""
    rows = [_names(line, separator) for _, line in sample]
    for at, row in enumerate(rows[:_MOST_TITLE_LINES]):
        words = [re.sub(r"[ _-]|(?<=\w\w)[ _-]?(?:node|vertex|id)$", "", w.lower()) for w in row]
        tails = [column for column, word in enumerate(words) if word in _TAILS]
        heads = [column for column, word in enumerate(words) if word in _HEADS]
        unused = not any(name in other for name in row for other in rows[:at] + rows[at + 1 :])
        if len(tails) == len(heads) == 1 and unused and (separator or len(row) <= 3):
            return at + 1, (tails[0], heads[0])

    numeric = [all(map(INTEGER.fullmatch, row)) for row in rows]
    for at in range(1, min(_MOST_TITLE_LINES, len(rows) - 1) + 1):
        above, below = set(chain(*rows[:at])), set(chain(*rows[at:]))
        worded = not any(INTEGER.fullmatch(row[0]) for row in rows[:at] if row)
        if worded and all(numeric[at:]) and not (len(rows[at - 1]) == 2 and above & below):
            return at, None
    # Among names, only prose is a title: words that are not set apart the way the edges' are.
    if (
        len(rows) > 1
        and _separator(sample[0][1]) is None
        and len(rows[0]) > (1 if separator else 2)
    ):
        return int(not set(rows[0]) & set(chain(*rows[1:])) or len(rows[0]) > 3), None
    return 0, None


def _warn_of_doubts(graph: Graph, first: list[str]) -> None:
    """A one-word title looks like a vertex, and a contest's two counts look like an edge."""
    if len(first) == 1:
        listener().notice(
            f"The first line, {brief(first[0])}, is read as a vertex. If it is a title, remove it."
        )
    if len(first) == 2 and all(map(INTEGER.fullmatch, first)):
        edges = sum(map(len, graph.successors.values())) - 1
        if int(first[1]) == edges and len(graph.successors) <= int(first[0]) + 1:
            listener().notice(
                f"The first line, '{first[0]} {first[1]}', is read as an edge. "
                "If it counts the vertices and edges instead, remove it."
            )


def _from_json(text: str, path: str) -> Graph:
    def pairs_of(items: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(items)) < len(items):
            repeated = Counter(key for key, _ in items).most_common(1)[0][0]
            raise InputError(f"{name_of(path)} lists the vertex {brief(repeated)} twice")
        return found

    def end(name: Any) -> Hashable:
        if type(name) not in (int, str):
            raise InputError(f"{name_of(path)}: a vertex is a name or a number, not {brief(name)}")
        return vertex(str(name))

    try:
        data = json.loads(_NOT_JSON.sub("", text), object_pairs_hook=pairs_of)
    except json.JSONDecodeError as error:
        raise InputError(f"{name_of(path)}, line {error.lineno}: not JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{name_of(path)} has too long a number, or too deep a nesting") from None

    if isinstance(data, list):
        if all(isinstance(row, list) and len(row) == 2 for row in data):
            if not all(type(name) is int and 0 <= name < len(data) for row in data for name in row):
                return Graph.of(((end(tail), end(head)) for tail, head in data), source=path)
            raise InputError(
                f"{name_of(path)} could list edges, or each vertex's successors. "
                'Write it as an object instead: {"0": [1, 2], ...}.'
            )
        data = dict(enumerate(data))
    for tail, heads in data.items():
        if not isinstance(heads, list):
            raise InputError(
                f"{name_of(path)}: vertex {brief(tail)} needs a list of its successors, "
                f"not {brief(heads)}"
            )
    edges = ((end(tail), end(head)) for tail, heads in data.items() for head in heads)
    return Graph.of(edges, map(end, data), source=path)
