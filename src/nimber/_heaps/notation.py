"""Take-and-break codes as text: `0.77`, `0.3F`, `4.[3]`, `4!.0`."""

import re

from nimber._model.code import Code, Digit
from nimber._model.errors import InputError
from nimber._model.text import brief

LONGEST_CODE = 10_000
_DIGIT = r"[0-9A-Va-v]!?"
_CODE = re.compile(rf"({_DIGIT})?\.((?:{_DIGIT})*)(?:\[((?:{_DIGIT})+)\])?")


def read_code(text: str) -> Code:
    """The code that the text spells, in its one normal form.

    >>> read_code(".770") == read_code("0.77"), read_code("4.3[33]") == read_code("4.[3]")
    (True, True)
    """
    if isinstance(text, str) and len(text) > LONGEST_CODE:
        raise InputError(f"a code may have at most {LONGEST_CODE:,} characters")
    match = _CODE.fullmatch(text) if isinstance(text, str) and text != "." else None
    if not match:
        raise InputError(
            f"{brief(text)} is not a take-and-break code. A code is text with one point and the "
            "digits 0 to 9 and A to V, such as '0.77', '0.3F', '4.[3]' or '4!.0'."
        )
    digits, cycle = _digits(match[1] or "0") + _digits(match[2]), _digits(match[3] or "")
    if digits[0].bits & 3:
        raise InputError(
            f"{brief(text)} is not a game: a move that takes nothing must split the heap, "
            "so the digit before the point is 0, 4, 8, C, G, K, O or S"
        )
    head = tuple((take, digit) for take, digit in enumerate(digits) if digit.bits)
    if not any(digit.bits for digit in cycle):
        return Code(head)

    length = next(n for n in range(1, len(cycle) + 1) if cycle == cycle[n:] + cycle[:n])
    cycle, start = cycle[:length], len(digits)
    while start > 1 and digits[start - 1] == cycle[-1]:
        cycle, start = cycle[-1:] + cycle[:-1], start - 1
    return Code(tuple(entry for entry in head if entry[0] < start), cycle, start)


def _digits(text: str) -> tuple[Digit, ...]:
    found = [(int(word[0], 32), word.endswith("!")) for word in re.findall(_DIGIT, text)]
    # `!` means nothing to a digit that never leaves two heaps.
    return tuple(Digit(bits, unequal and bits >= 4) for bits, unequal in found)
