"""Terms in one number: residues, floors, digits, prime factors, roots and recurrences."""

from collections.abc import Iterator

from nimber._patterns.formula.tree import TRUE, Expr, again, call, compare, expr
from nimber._patterns.terms.scales import Scales


def terms(n: Expr, scales: Scales, *, recur_to_test: bool) -> Iterator[Expr]:
    """Every term in n. The formula's own earlier values are tests if `recur_to_test`."""
    yield n
    yield from residues(n, scales)
    yield from floors(n, scales)
    for count in counts(n, scales):
        yield from (count, count % 2, count % 3)
    yield from parts(n, scales)
    for smaller in descents(n, scales):
        yield from _earlier(again(smaller), recur_to_test)


def residues(n: Expr, scales: Scales) -> Iterator[Expr]:
    """Remainders, and what is made of a remainder by a modulus that the rule suggests."""
    for modulus in range(2, 11):
        yield from (n % modulus, n % modulus // 2, n % modulus % 2)
    for m in scales.moduli():
        rest = n % m
        yield from (rest, rest % 2, rest % 3, rest // 2, rest // 2 % 2, (n - 1) % m, (n + 1) % m)
        yield compare(rest, "==", m - 1)
        yield compare(rest, "==", m - 2)
        for k in scales.sizes:
            yield from (rest // k, rest % k, compare((n - 1) % m, "<", k), (n - 1) % m // k)
            yield from (compare(rest, op, k) for op in ("<", "==", "<="))


def floors(n: Expr, scales: Scales) -> Iterator[Expr]:
    """Quotients and multiples."""
    yield from (n * 2, n ^ 1, (n + 1) ^ 1, n ^ n // 2)
    for k in scales.bases(2, 3, 4):
        for quotient in (n // k, (n + k - 1) // k):
            yield from (quotient, quotient % 2, quotient % 3, n - quotient)
    for k in scales.params:
        yield from (compare(n, op, k) for op in ("<", "==", "<="))
        yield from (call("minimum", n, k), (n + k) % 2, call("gcd", n, k))
    for m in scales.moduli()[:12]:
        yield compare(n, "<", m)


def counts(n: Expr, scales: Scales) -> Iterator[Expr]:
    """Numbers that grow slowly with n, of which often only the parity matters."""
    for near in (n, n + 1, n + 2, call("distance", n, 1)):
        yield from (call("bit_length", near), call("bit_count", near), call("isqrt", near))
        yield call("trailing_zeros", near, 2)
    for base in scales.bases(3, 10):
        for near in (n, n + 1):
            yield from (call(f, near, base) for f in ("trailing_zeros", "digit_count", "digit_sum"))
    yield (call("isqrt", n * 8 + 1) - 1) // 2
    for number in (n, call("divide_out", n, 2)):
        yield call("len", call("prime_factors", number))
    yield from (call(fold, call("exponents", n)) for fold in ("len", "nim_sum", "largest"))
    yield call("divisor_count", n)
    yield call("primes_up_to", call("smallest_prime_factor", n))
    yield call("primes_up_to", call("largest", call("prime_factors", n)))


def parts(n: Expr, scales: Scales) -> Iterator[Expr]:
    """What is left of n, or is its last piece, when it is taken apart."""
    for near in (n, n + 1, n + 2):
        odd = call("divide_out", near, 2)
        yield from (odd, odd // 2, odd % 4)
        yield near - call("isqrt", near) * call("isqrt", near)
    for base in scales.bases(3, 10):
        rest = call("divide_out", n, base)
        yield from (rest, rest % base, call("divide_out", n + 1, base))
    for ratio in dict.fromkeys([expr(1), expr(2), *scales.sizes]):
        least = call("least_part", n, ratio)
        yield from (least, compare(least, "==", n))
    yield call("smallest_prime_factor", n)


def descents(n: Expr, scales: Scales) -> Iterator[Expr]:
    """Smaller numbers whose value that of n may repeat. Each reaches 0 in few enough steps."""
    for k in scales.bases(2, 3, 4):
        yield from (n // k, (n + k - 1) // k, (n - 1) // k)
    for k in scales.bases(3, 4):
        # n - n // k - 1, as many times as it takes to reach or pass a multiple of k.
        step = n // k + 1
        yield n - (n % k + step - 1) // step * step
        yield n - call("maximum", n % k // step, 1) * step
        yield n - ((n + 1) % k + step - 1) // step * step


def _earlier(value: Expr, is_test: bool) -> Iterator[Expr]:
    if is_test:
        yield compare(value, "==", TRUE)
    else:
        yield from (value, value * 2, value ^ 1)
