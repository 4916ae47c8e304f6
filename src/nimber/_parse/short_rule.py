"""Short rules, such as `n -> n-1, n//2`, rewritten as the generators that they stand for."""

import ast
import builtins
import keyword
import math
import symtable
import warnings
from collections.abc import Iterator
from typing import Any

from nimber._model.errors import InputError
from nimber._model.game import Game
from nimber._model.progress import listener
from nimber._model.rule import Rule, Shape
from nimber._model.states import split
from nimber._model.text import brief, listed
from nimber._parse.short_rule_body import HELPERS, Body

_FILE = "<short rule>"
_EXAMPLE = "'n -> n-1, n//2'"
_FUNCTIONS = {
    "isqrt": math.isqrt,
    "gcd": math.gcd,
    "lcm": math.lcm,
    "comb": math.comb,
    "split": split,
}
_SCOPE = vars(builtins) | _FUNCTIONS | {"math": math}


def short_rule(text: str) -> Game:
    """The game of a short rule: names, an arrow, and an expression for the results.

    >>> list(short_rule("n -> n-1, n-k, n//2").using(k=9).options(5))
    [(4,), (2,)]
    """
    names, arrow, results = text.partition("->")
    if not arrow or not results.strip():
        raise InputError(f"a short rule is names, an arrow and the results, as in {_EXAMPLE}")
    shape = _shape(names)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", SyntaxWarning)
            source = _source(shape, results.strip())
            code = compile(source, _FILE, "exec", dont_inherit=True)
    except SyntaxError as error:
        cause = _syntax_advice(error, results)
        raise InputError(f"cannot read the rule {brief(text)}: {cause}") from None
    except (ValueError, RecursionError, MemoryError):
        raise InputError(f"cannot read the rule {brief(text)} as a Python expression") from None
    scope: dict[str, Any] = (
        _FUNCTIONS | HELPERS | {"math": math, "__name__": _FILE, "__short_rule__": source}
    )
    exec(code, scope)
    return Game(text.strip(), Rule(scope.pop("_rule")))


def _shape(text: str) -> Shape:
    text = text.strip()
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1]
    names = [name.strip() for name in text.split(",")]
    piles = names.pop()[1:].strip() if names[-1].startswith("*") else None
    every = names if piles is None else [*names, piles]
    for name in every:
        if not name.isidentifier() or keyword.iskeyword(name):
            found = f"{brief(name)} is not a name" if name else "a name is missing"
            raise InputError(
                f"a short rule starts with the names of the state, as in {_EXAMPLE} or "
                f"'a, b -> (a-1, b), (a, b-1)', but {found}"
            )
        if every.count(name) > 1:
            raise InputError(f"the name {name} appears twice before the arrow")
    return Shape(tuple(names), piles)


def _source(shape: Shape, results: str) -> str:
    # The brackets admit a bare generator, and the line break ends a comment.
    tree = _parsed(results)
    params = _params(shape, tree)
    warn_of_carets(tree, "rule")
    arguments = [str(shape), *(["*"] if params and not shape.piles else []), *params]
    taken = {*shape.names, shape.piles or "", *params, *_SCOPE}
    lines = [f"def _rule({', '.join(arguments)}):", *Body(shape, taken).lines(tree)]
    return "\n    ".join(lines) + "\n"


def _parsed(results: str) -> ast.expr:
    try:
        tree = ast.parse(f"({results}\n)", mode="eval").body
    except SyntaxError as error:
        if "starred" not in error.msg:
            raise
        tree = ast.parse(f"({results}\n,)", mode="eval").body
    # Square brackets fail where the text closes the round ones itself, as in "1) + (2".
    ast.parse(f"[{results}\n]", mode="eval")
    if any(isinstance(node, ast.Yield | ast.YieldFrom | ast.Await) for node in ast.walk(tree)):
        raise SyntaxError("list the results after the arrow, without yield or await")
    return tree


def _params(shape: Shape, tree: ast.expr) -> list[str]:
    table = symtable.symtable(f"lambda {shape}: ({ast.unparse(tree)})", _FILE, "eval")
    params = sorted(set(_global_names(table)) - _SCOPE.keys())
    for node in ast.walk(tree):
        called = node.func if isinstance(node, ast.Call) else None
        if isinstance(called, ast.Name) and called.id in params:
            raise InputError(
                f"a short rule has no function {called.id}. "
                f"It can call Python's built-ins, {listed(_FUNCTIONS)}."
            )
    return params


def _global_names(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from _global_names(child)


def warn_of_carets(tree: ast.AST, what: str) -> None:
    """Give a notice if a `^` in the expression seems to be meant as a power."""
    if any(_looks_like_a_power(node) for node in ast.walk(tree)):
        listener().notice(f"In a {what} ^ is XOR, as in Python. For a power write **, as in 2**k.")


def _looks_like_a_power(node: ast.AST) -> bool:
    """Whether this is `2^k` or `k^2`, even where `n - 2^k` binds as `(n - 2) ^ k`."""
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitXor)):
        return False
    before, after = node.left, node.right
    while isinstance(before, ast.BinOp):
        before = before.right
    while isinstance(after, ast.BinOp):
        after = after.left
    return any(isinstance(side, ast.Constant) and side.value != 1 for side in (before, after))


def _syntax_advice(error: SyntaxError, results: str) -> str:
    if "'else'" in error.msg:
        return "an if needs an else. For no move write [], as in 'n -> n//2 if n%2 == 0 else []'."
    if "comprehension target" in error.msg or _mixes_list_and_generator(results):
        return (
            "a generator in a list of results needs brackets of its own, as in "
            "'n -> n-1, *(n-k for k in (3, 4))'."
        )
    if "parenthesis" in error.msg or "never closed" in error.msg or "unmatched" in error.msg:
        return "its brackets do not match."
    return f"{error.msg.rstrip('.?')}. After the arrow comes Python, as in {_EXAMPLE}."


def _mixes_list_and_generator(results: str) -> bool:
    try:
        ast.parse(f"f({results}\n)", mode="eval")
    except SyntaxError as error:
        return "Generator expression" in error.msg
    return False
