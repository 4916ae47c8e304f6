"""The two operations of the Sprague-Grundy theorem."""

from collections.abc import Iterable

from nimber._model.states import whole_number


def mex(*values: int | Iterable[int]) -> int:
    """The minimum excludant: the smallest whole number that is not among the values.

    >>> mex([0, 1, 3]), mex(1, 2), mex([])
    (2, 0, 0)
    """
    return least_missing(set(_numbers(values)))


def nim_sum(*values: int | Iterable[int]) -> int:
    """The sum in binary without carrying, which is XOR.

    >>> nim_sum(3, 4, 5), nim_sum([3, 4, 5])
    (2, 2)
    """
    total = 0
    for value in _numbers(values):
        total ^= value
    return total


def least_missing(values: set[int]) -> int:
    """`mex` for the solvers, which have a set already and need no checks."""
    value = 0
    while value in values:
        value += 1
    return value


def _numbers(arguments: tuple[int | Iterable[int], ...]) -> Iterable[int]:
    for argument in arguments:
        for value in argument if isinstance(argument, Iterable) else (argument,):
            yield whole_number(value, "a nim value")
