"""Games that come down to a sequence: through one measure of the state, or as a sum of heaps."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import product
from typing import TypeAlias

import numpy as np

from nimber._patterns.columns import Columns
from nimber._patterns.formula.tree import (
    ITEM,
    Expr,
    applied,
    call,
    choice,
    compare,
    each,
    list_of,
    name,
)
from nimber._patterns.sample import Sample
from nimber._patterns.terms import pair

# The simplest formula for a sequence, if it has one.
Fit: TypeAlias = Callable[[Sample], Expr | None]


def propose(sample: Sample, fit: Fit) -> Iterator[Expr]:
    """Formulas that apply a sequence's formula to something."""
    if sample.is_sequence:
        return
    yield from _through_a_measure(sample, fit)
    if not sample.is_test:
        yield from _as_a_sum(sample, fit)
    for k in map(name, sample.signature.params):
        lowest = sample.signature.least[k.label]
        for test in (compare(k % 2, "==", 0), compare(k % 3, "==", 0), compare(k, "==", lowest)):
            yield from _on_either_side(test, sample, fit)


def _measures(sample: Sample) -> list[Expr]:
    signature = sample.signature
    numbers, params = (
        [name(x) for x in labels] for labels in (signature.numbers, signature.params)
    )
    if signature.is_heap:
        n = numbers[0]
        return [n, *(size for k in params for size in (n // k, (n + k - 1) // k))]
    if len(numbers) == 2 and not signature.piles:
        a, b = numbers
        guarded = call("maximum", a, 1), call("maximum", b, 1)
        return [*pair.measures(a, b), *pair.ratios(a, b), *pair.ratios(*guarded)]
    piles = name(signature.piles) if signature.piles else list_of(numbers)
    return [call(fold, piles) for fold in ("total", "largest", "smallest")]


def _through_a_measure(sample: Sample, fit: Fit) -> Iterator[Expr]:
    for measure, sequence in _sequences(sample):
        if formula := fit(sequence):
            yield applied(formula, measure)
        return


def _sequences(sample: Sample) -> Iterator[tuple[Expr, Sample]]:
    columns = Columns.of(sample, range(len(sample.rows)))
    for measure in _measures(sample):
        column = columns[measure]
        if len(column) and not np.isnan(column).any():
            numbers = column.astype(np.int64).tolist()
            if sequence := sample.sequence_in_n(numbers, sample.values.tolist()):
                yield measure, sequence


def _on_either_side(test: Expr, sample: Sample, fit: Fit) -> Iterator[Expr]:
    """For a parameter of which only one fact matters, such as its parity."""
    holds = Columns.of(sample, range(len(sample.rows)))[test] == 1
    sides = [sample.only(holds), sample.only(~holds)]
    if all(any(_sequences(side)) for side in sides):
        for then, otherwise in product(*(list(_through_a_measure(side, fit)) for side in sides)):
            yield choice(test, then, otherwise)


def _as_a_sum(sample: Sample, fit: Fit) -> Iterator[Expr]:
    """The XOR of what each number is worth when it stands alone."""
    signature = sample.signature
    if signature.params or (signature.piles and signature.numbers):
        return
    if signature.piles:
        alone = {row[0][0]: value for row, value in sample.value_at.items() if len(row[0]) == 1}
        if _adds_up([alone] * 8, {row[0]: value for row, value in sample.value_at.items()}):
            for formula in _fitted([alone], sample, fit):
                yield call("nim_sum", each(applied(formula, ITEM), name(signature.piles)))
        return
    axes = [
        {row[at]: value for row, value in sample.value_at.items() if row[at] == sum(row)}
        for at in range(len(signature.numbers))
    ]
    if _adds_up(axes, sample.value_at) and len(found := _fitted(axes, sample, fit)) == len(axes):
        yield reduce(Expr.__xor__, map(applied, found, map(name, signature.numbers)))


def _adds_up(axes: list[dict[int, int]], values: dict[tuple[int, ...], int]) -> bool:
    for numbers, value in values.items():
        worths = [axis.get(number) for axis, number in zip(axes, numbers, strict=False)]
        if None not in worths and reduce(lambda x, y: x ^ (y or 0), worths, 0) != value:
            return False
    return all(axes)


def _fitted(axes: list[dict[int, int]], sample: Sample, fit: Fit) -> list[Expr]:
    sequences = [sample.sequence_in_n(axis, list(axis.values())) for axis in axes]
    return [formula for sequence in sequences if sequence and (formula := fit(sequence))]
