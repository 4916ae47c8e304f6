"""The statements of a short rule's generator.

Where the text shows what the results are, they become plain loops and tests on integers, which
run quickly and can be compiled. The rest is sorted out as the rule runs.
"""

import ast
from collections.abc import Iterable, Iterator
from typing import Any

from nimber._model.rule import Shape
from nimber._model.states import Split, State, freeze

_Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp
_Display = ast.Tuple | ast.List | ast.Set


class Body:
    """Writes the lines that yield the legal results. `taken` are names that loops must not hide."""

    def __init__(self, shape: Shape, taken: set[str]) -> None:
        self._shape = shape
        self._taken = taken
        self._state = f"({shape},)" if shape.is_tuple else str(shape)

    def lines(self, results: ast.expr) -> list[str]:
        """The whole body, which is a generator's even if there is no result."""
        return [*self._many(results), "return", "yield"]

    def _many(self, node: ast.expr) -> list[str]:
        """For an expression that may stand for any number of results."""
        if isinstance(node, ast.IfExp):
            return _choice(node.test, self._many(node.body), self._many(node.orelse))
        if isinstance(node, _Comprehension) and not self._hides_a_name(node):
            return _loops(node.generators, self._one(node.elt))
        if isinstance(node, _Comprehension) or self._calls(node, "range"):
            return self._each(node)
        if isinstance(node, _Display) and self._lists_results(node):
            return [line for item in node.elts for line in self._item(item)]
        return self._result(node, "_legal_among")

    def _item(self, node: ast.expr) -> list[str]:
        if isinstance(node, ast.Starred):
            spread = node.value
            plain = isinstance(spread, _Comprehension | ast.IfExp)
            return self._many(spread) if plain else self._each(spread)
        return self._one(node) if isinstance(node, ast.Tuple) else self._many(node)

    def _each(self, node: ast.expr) -> list[str]:
        return [f"for _item in ({ast.unparse(node)}):", *_indented(self._one(ast.Name("_item")))]

    def _one(self, node: ast.expr) -> list[str]:
        """For an expression that stands for one result."""
        if isinstance(node, ast.IfExp):
            return _choice(node.test, self._one(node.body), self._one(node.orelse))
        return self._result(node, "_legal")

    def _result(self, node: ast.expr, fallback: str) -> list[str]:
        if self._is_nothing(node):
            return []
        items, form = self._parts(node)
        if not items:
            return [f"yield from {fallback}(({ast.unparse(node)}), {self._state})"]
        names = [f"_{at}" for at in range(len(items))]
        result = form.format(", ".join(names))
        tests = [f"{name} >= 0" for name in names]
        if not self._calls(node, "split"):
            tests.append(f"{result} != {self._state}")
        return [
            *[f"_{at} = ({ast.unparse(item)})" for at, item in enumerate(items)],
            f"if {' and '.join(f'_isinstance({name}, _int)' for name in names)}:",
            f"    if {' and '.join(tests)}:",
            f"        yield {result}",
            "else:",
            f"    yield from {fallback}({result}, {self._state})",
        ]

    def _parts(self, node: ast.expr) -> tuple[list[ast.expr], str]:
        """The expressions in a result that may well be integers, and how to put them together."""
        if isinstance(node, ast.Call) and self._calls(node, "split"):
            items, form = node.args, "split({})"
            if len(items) < 2 or node.keywords:
                items = []
        elif isinstance(node, ast.Tuple | ast.List) and self._shape.is_tuple:
            items, form = node.elts, "({},)"
        else:
            items, form = [] if self._shape.is_tuple else [node], "{}"
        return [] if any(isinstance(item, ast.Starred) for item in items) else items, form

    def _is_nothing(self, node: ast.expr) -> bool:
        text = ast.unparse(node)
        return text in ("None", "[]") or (text == "()" and not self._shape.piles)

    def _lists_results(self, node: _Display) -> bool:
        """Whether the commas part results, and not the numbers of one result."""
        if not self._shape.is_tuple or isinstance(node, ast.Set):
            return True
        return all(map(self._holds_results, node.elts)) and not self._is_empty_state(node)

    def _is_empty_state(self, node: _Display) -> bool:
        return isinstance(node, ast.Tuple) and not node.elts

    def _holds_results(self, node: ast.expr) -> bool:
        if isinstance(node, ast.IfExp):
            return self._holds_results(node.body)
        if isinstance(node, ast.Starred):
            return not self._shape.piles
        return isinstance(node, _Display | _Comprehension) or self._calls(node, "split")

    def _calls(self, node: ast.expr, name: str) -> bool:
        called = node.func if isinstance(node, ast.Call) else None
        return isinstance(called, ast.Name) and called.id == name

    def _hides_a_name(self, node: _Comprehension) -> bool:
        targets = [name for loop in node.generators for name in ast.walk(loop.target)]
        return any(isinstance(name, ast.Name) and name.id in self._taken for name in targets)


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines or ["pass"]]


def _choice(test: ast.expr, then: list[str], otherwise: list[str]) -> list[str]:
    return [f"if ({ast.unparse(test)}):", *_indented(then), "else:", *_indented(otherwise)]


def _loops(loops: list[ast.comprehension], lines: list[str]) -> list[str]:
    for loop in reversed(loops):
        for test in reversed(loop.ifs):
            lines = [f"if ({ast.unparse(test)}):", *_indented(lines)]
        lines = [
            f"for {ast.unparse(loop.target)} in ({ast.unparse(loop.iter)}):",
            *_indented(lines),
        ]
    return lines


def _legal(result: Any, state: State) -> tuple[Any, ...]:
    """The result if it is a move, and else nothing."""
    frozen = freeze(result)
    if type(frozen) is Split and len(frozen) == 1:
        frozen = frozen[0]
    return () if frozen is None or frozen == state or _has_negative(frozen) else (result,)


def _has_negative(result: Any) -> bool:
    if isinstance(result, tuple):
        return any(item < 0 if type(item) is int else _has_negative(item) for item in result)
    return isinstance(result, int) and result < 0


def _legal_among(value: Any, state: State) -> Iterator[Any]:
    """The moves in a value that is either one result or a collection of them."""
    if _is_one_result(value, state):
        yield from _legal(value, state)
    else:
        for item in value:
            yield from _legal_among(item, state)


def _is_one_result(value: Any, state: State) -> bool:
    if isinstance(value, Split | str | bytes) or not isinstance(value, Iterable):
        return True
    if isinstance(state, frozenset):
        return isinstance(value, set | frozenset)
    if not (isinstance(state, tuple) and isinstance(value, tuple | list)):
        return False
    if any(isinstance(item, tuple) for item in state):
        return isinstance(value, tuple)
    return not any(isinstance(item, tuple | list | Iterator) for item in value)


# What the lines refer to, under names that no rule would choose.
HELPERS: dict[str, Any] = {
    "_isinstance": isinstance,
    "_int": int,
    "_legal": _legal,
    "_legal_among": _legal_among,
}
