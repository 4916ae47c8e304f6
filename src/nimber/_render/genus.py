"""A genus and a misère canonical form, as text and JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from nimber._model.position import Position


@dataclass(frozen=True, kw_only=True)
class Report:
    """All that `genus` shows. `form` is None if it is too large to find or to write."""

    position: Position
    symbol: str
    normal: int
    exponents: tuple[int, ...]
    tame: bool
    form: str | None


def symbol(normal: int, exponents: Sequence[int]) -> str:
    """A genus with the exponents that are written.

    >>> symbol(3, []), symbol(3, [1, 4, 3, 1]), symbol(8, [6, 10, 8])
    ('3', '3^1431', '8^(6,10,8)')
    """
    if not exponents:
        return str(normal)
    digits = [str(exponent) for exponent in exponents]
    return (
        f"{normal}^{''.join(digits)}" if max(exponents) < 10 else f"{normal}^({','.join(digits)})"
    )


def as_json(report: Report) -> dict[str, Any]:
    """The object that `genus --json` prints."""
    return {
        "genus": report.symbol,
        "normal": report.normal,
        "exponents": list(report.exponents),
        "tame": report.tame,
        "form": report.form,
    }


def as_text(report: Report) -> str:
    """The position, and a line for each fact."""
    exponents = " ".join(map(str, report.exponents))
    lines = [
        str(report.position),
        f"Genus: {report.symbol} ({'tame' if report.tame else 'wild'})",
        f"Normal value: {report.normal}",
        f"Misere values beside 0 to {len(report.exponents) - 1} heaps of two: {exponents}",
        f"Canonical form: {report.form or 'too large to write out'}",
    ]
    return "\n".join(lines)
