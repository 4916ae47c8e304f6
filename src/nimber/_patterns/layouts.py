"""Which tuples of numbers are positions: any, or only those that are in order or not empty."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement, pairwise, product
from typing import Literal

from nimber._patterns.formula.signature import Signature
from nimber._patterns.formula.tree import TRUE, Expr, all_of, call, compare, list_of, name

Order = Literal["any", "distinct", "ascending", "descending", "increasing"]


@dataclass(frozen=True)
class Layout:
    """Tuples of numbers from `least` up, in some order. "Increasing" allows no two alike."""

    order: Order = "any"
    least: int = 0

    def shell(self, length: int, largest: int) -> Iterator[tuple[int, ...]]:
        """The tuples with this largest number. Of distinct numbers, only one order is given."""
        below, up_to = range(self.least, largest), range(self.least, largest + 1)
        if self.order == "any":
            for place in range(length):
                yield from product(*[below] * place, [largest], *[up_to] * (length - place - 1))
        elif self.order in ("ascending", "descending"):
            for rest in combinations_with_replacement(up_to, length - 1):
                yield (*rest, largest) if self.order == "ascending" else (largest, *rest[::-1])
        else:
            for rest in combinations(below, length - 1):
                numbers = (*rest, largest)
                turn = sum(numbers) % length if self.order == "distinct" else 0
                yield numbers[turn:] + numbers[:turn]

    def arranged(self, numbers: Sequence[int]) -> tuple[int, ...]:
        """A tuple of this layout that is close to the numbers."""
        numbers = [max(number, self.least) for number in numbers]
        if self.order == "any":
            return tuple(numbers)
        if self.order in ("distinct", "increasing"):
            return tuple(number + place for place, number in enumerate(sorted(numbers)))
        return tuple(sorted(numbers, reverse=self.order == "descending"))

    def holds(self, numbers: Sequence[int]) -> bool:
        """Whether the numbers have this layout."""
        if numbers and min(numbers) < self.least:
            return False
        if self.order in ("distinct", "increasing") and len(set(numbers)) < len(numbers):
            return False
        if self.order in ("any", "distinct"):
            return True
        return list(numbers) == sorted(numbers, reverse=self.order == "descending")

    def test(self, signature: Signature) -> Expr:
        """`holds`, as a formula."""
        numbers = [name(label) for label in signature.numbers]
        items = name(signature.piles) if signature.piles else list_of(numbers)
        if not self.least:
            floor = TRUE
        elif signature.piles:
            floor = compare(call("smallest", items), ">=", self.least)
        else:
            floor = all_of(compare(number, ">=", self.least) for number in numbers)
        if self.order == "any":
            return floor
        if not signature.piles and self.order != "distinct":
            op = {"ascending": "<=", "descending": ">=", "increasing": "<"}[self.order]
            return all_of([floor, *(compare(a, op, b) for a, b in pairwise(numbers))])
        if self.order in ("distinct", "descending"):
            items = call("sorted" if self.order == "distinct" else "reversed", items)
        rise = int(self.order in ("distinct", "increasing"))
        return all_of([floor, compare(call("descents", items, rise), "==", 0)])

    def __str__(self) -> str:
        words = [self.order] * (self.order != "any") + [f"at least {self.least}"] * self.least
        return " and ".join(words)


# From the widest to the narrowest.
NARROWER = (
    Layout("any", 1),
    Layout("distinct"),
    Layout("distinct", 1),
    Layout("increasing"),
    Layout("increasing", 1),
    Layout("ascending"),
    Layout("descending"),
)
