"""Facts about a code that the interpreter and the theorems ask for."""

from functools import cached_property

from nimber._model.code import Code, Digit

_NO_MOVE = Digit(0)


def most_heaps(digit: Digit) -> int:
    """The largest number of heaps that the digit lets a move leave, or -1 if it allows no move."""
    return digit.bits.bit_length() - 1


class Digits:
    """A code, indexed by take. Its tail is the digits that repeat for ever."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self._head = dict(code.head)
        self.tail = code.cycle if any(digit.bits for digit in code.cycle) else ()
        self.tail_length = len(self.tail) or 1
        # The first take after the head.
        self.tail_start = code.cycle_start if self.tail else max(self._head, default=0) + 1

    def at(self, take: int) -> Digit:
        """The digit for a move that takes so many tokens."""
        if take >= self.tail_start and self.tail:
            return self.tail[(take - self.tail_start) % len(self.tail)]
        return self._head.get(take, _NO_MOVE)

    @cached_property
    def kinds(self) -> frozenset[Digit]:
        """The different digits that allow a move."""
        return frozenset(digit for digit in (*self._head.values(), *self.tail) if digit.bits)

    @cached_property
    def most_heaps(self) -> int:
        """The largest number of heaps that any move leaves."""
        return max(map(most_heaps, self.kinds), default=0)

    @property
    def is_local(self) -> bool:
        """Whether a value depends only on a fixed number of heaps just below it."""
        return self.most_heaps <= 1 and not self.tail

    @property
    def may_have_saltus(self) -> bool:
        """Whether the code has the kinds of move that the saltus theorem needs."""
        return self.most_heaps >= 3 or any(most_heaps(digit) >= 1 for digit in self.tail)
