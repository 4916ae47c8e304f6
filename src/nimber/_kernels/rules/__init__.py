"""The compiler for users' rules on one or two integers."""

from typing import Any


class NotCompilableError(Exception):
    """The rule uses something that has no exact compiled form."""


def compile_rule(game: Any, dimensions: int, goal: str) -> Any:
    raise NotCompilableError("no construct is supported")
