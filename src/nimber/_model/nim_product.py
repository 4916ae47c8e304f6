"""Nim multiplication, which with XOR makes the whole numbers a field.

The numbers of 2^k bits are a subfield. With F = 2^(2^k), the next subfield is the numbers
high * F + low, in which F times F is F + F/2. Both operations work on those halves.
"""

from functools import lru_cache

from nimber._model.errors import InputError
from nimber._model.states import whole_number


def nim_product(*factors: int) -> int:
    """The nim product of whole numbers of any size.

    >>> nim_product(2, 2), nim_product(8, 8), nim_product(2, 2, 2)
    (3, 13, 1)
    """
    total = 1
    for factor in factors:
        total = multiply(total, whole_number(factor, "a factor of a nim product"))
    return total


def nim_inverse(number: int) -> int:
    """The number whose nim product with this one is 1.

    >>> nim_inverse(8), nim_product(8, 10)
    (10, 1)
    """
    checked = whole_number(number, "a number to invert")
    if checked == 0:
        raise InputError("0 has no nim inverse")
    return invert(checked)


def half_width(number: int) -> int:
    """Half the bits of the smallest subfield that holds a number above 1."""
    return 1 << ((number.bit_length() - 1).bit_length() - 1)


def multiply(a: int, b: int) -> int:
    """`nim_product` of two numbers that need no checks."""
    if a < 2 or b < 2:
        return a * b
    return _byte_product(a, b) if a | b < 256 else _by_halves(a, b)


def _by_halves(a: int, b: int) -> int:
    half = half_width(a | b)
    mask = (1 << half) - 1
    a_high, a_low, b_high, b_low = a >> half, a & mask, b >> half, b & mask
    lows = multiply(a_low, b_low)
    high = multiply(a_high ^ a_low, b_high ^ b_low) ^ lows
    return high << half | lows ^ multiply(multiply(a_high, b_high), 1 << (half - 1))


_byte_product = lru_cache(maxsize=256 * 256)(_by_halves)


def invert(number: int) -> int:
    """`nim_inverse` of a number that needs no checks."""
    if number == 1:
        return 1
    half = half_width(number)
    high, low = number >> half, number & ((1 << half) - 1)
    # The product with the conjugate lies in the subfield below.
    conjugate = number ^ high
    norm = multiply(low, low ^ high) ^ multiply(multiply(high, high), 1 << (half - 1))
    return multiply(conjugate, invert(norm))
