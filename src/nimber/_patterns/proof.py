"""Formulas that a proved period makes certain."""

from dataclasses import replace
from math import lcm

from nimber._model.period import Period
from nimber._patterns.families import periodic
from nimber._patterns.formula.tree import name
from nimber._patterns.search import Discovery


def with_proof(found: Discovery, period: Period) -> Discovery:
    """Mark the formula as proved if it repeats too, and agrees for a whole joint period."""
    law, sample = found.law, found.sample
    if law is None:
        return found
    repeat = periodic.repeat_of(law.formula, name(law.signature.numbers[0]))
    if period.saltus:
        own = law.signature.target == "grundy" and law.formula in periodic.propose(sample)
        repeat = periodic.find_repeat(sample.values, len(sample.rows)) if own else None
    if repeat is None:
        return found
    # Two laps, because a rise takes two values to fix.
    needed = max(repeat.start, period.preperiod) + 2 * lcm(repeat.period, period.period)
    return replace(found, law=replace(law, basis="proved")) if needed < len(sample.rows) else found
