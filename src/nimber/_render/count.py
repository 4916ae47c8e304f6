"""Numbers of winning and losing tuples, in words."""

from nimber._model.text import brief


def as_text(winning: int, losing: int, mod: int | None, grounds: str) -> str:
    """The two counts, in plain digits that can be pasted, and what they rest on."""
    modulo = f" (mod {brief(mod)})" if mod else ""
    return f"Winning: {_digits(winning)}{modulo}\nLosing: {_digits(losing)}{modulo}\n{grounds}"


def _digits(number: int) -> str:
    # Outside the command, Python refuses to print an integer of over 4,300 digits.
    from decimal import Decimal

    return str(Decimal(number))
