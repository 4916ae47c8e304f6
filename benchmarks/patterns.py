"""Look for formulas of seeded random rules, and test each one 20 times as far as it was checked.

    python benchmarks/patterns.py              all 300 rules
    python benchmarks/patterns.py 0 60         some of them

`pattern` sees only a plain Python rule. It exits with 1 if any formula is wrong.
"""

import random
import sys
import time
from collections import Counter

from nimber import Limits, impartial, mex, pattern, split, table
from nimber.games import octal

RULES = 300
FARTHER = 20


def subtraction_rule(chance):
    takes = sorted(chance.sample(range(1, chance.choice((8, 20, 60))), chance.randint(2, 5)))

    def moves(n):
        return [n - take for take in takes if take <= n]

    return f"subtract {takes}", moves, None


def division_rule(chance):
    divisors = sorted(chance.sample(range(2, 12), chance.randint(1, 4)))
    takes = sorted(chance.sample(range(1, 6), chance.randint(0, 2)))
    rounding = chance.choice(("down", "up", "exactly"))

    def moves(n):
        results = [n - take for take in takes]
        for divisor in divisors:
            if rounding != "exactly" or n % divisor == 0:
                results.append(-(-n // divisor) if rounding == "up" else n // divisor)
        return [result for result in results if 0 <= result < n]

    return f"divide {rounding} by {divisors} or subtract {takes}", moves, None


def octal_rule(chance):
    digits = [chance.randrange(8) for _ in range(chance.randint(1, 3))] + [chance.randint(1, 7)]

    def moves(n):
        for take, digit in enumerate(digits, 1):
            rest = n - take
            if (digit & 1 and rest == 0) or (digit & 2 and rest > 0):
                yield rest
            if digit & 4:
                for left in range(1, rest // 2 + 1):
                    yield split(left, rest - left)

    code = "0." + "".join(map(str, digits))
    return code, moves, octal(code)


def true_values(moves, built_in, to, misere):
    """Grundy values, or in misère play 1 for a win. Splits need the engine to go this far."""
    if built_in:
        return table(built_in, to, limits=Limits(moves=10**12)).tolist()
    values = []
    for n in range(to + 1):
        options = [values[result] for result in moves(n)]
        values.append(int(not options or 0 in options) if misere else mex(options))
    return values


def trial(seed):
    chance = random.Random(seed)
    name, moves, built_in = (subtraction_rule, octal_rule, division_rule)[seed % 3](chance)
    misere = not built_in and chance.random() < 0.2
    target = "wins" if chance.random() < 0.25 else None
    started = time.process_time()
    found = pattern(impartial(moves), target=target, misere=misere)
    seconds = time.process_time() - started
    outcome = "no pattern"
    if found:
        scope = {}
        exec(found.source("python"), scope)
        formula, of_wins = scope[found.target], found.target == "wins"
        truth = true_values(moves, built_in, FARTHER * found.checked_to, misere)
        right = all(formula(n) == (bool(x) if of_wins else x) for n, x in enumerate(truth))
        outcome = found.target if right else "WRONG"
    shown = f": {found.formula[:70]}" if found else ""
    print(f"{seed} {name}{' misere' * misere}, {seconds:.1f} s, {outcome}{shown}", flush=True)
    return outcome


def main(first=0, last=RULES):
    outcomes = Counter(map(trial, range(first, last)))
    print(", ".join(f"{outcome}: {number}" for outcome, number in sorted(outcomes.items())))
    return "WRONG" in outcomes


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
