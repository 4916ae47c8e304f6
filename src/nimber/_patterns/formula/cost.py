"""What a formula costs to read, and whether it is fit to run."""

from nimber._patterns.formula.tree import Expr

# These need trial division, so a formula that does without them is worth a few more symbols.
_FACTORING = ("smallest_prime_factor", "prime_factors", "exponents", "divisor_count")


def cost(formula: Expr) -> float:
    """About how many symbols a formula takes. Of two that fit, the cheaper is the likelier."""
    if formula.op == "number":
        return 1 + max(abs(formula.value).bit_length() - 2, 0) / 4
    own = 6 if formula.label in _FACTORING else 2 if formula.op in ("call", "again") else 1
    return own + sum(map(cost, formula.args))


def is_quick(formula: Expr) -> bool:
    """Whether any recursion is a loop or is shallow, and never branches."""
    return _self_calls(formula, is_last=True) <= 1


def _self_calls(node: Expr, *, is_last: bool) -> int:
    if node.op == "again":
        return 1 if is_last or node.args[0].op == "//" else 2
    if node.op == "if":
        branches = [_self_calls(arg, is_last=is_last) for arg in node.args[1:]]
        return _self_calls(node.args[0], is_last=False) + max(branches)
    return sum(_self_calls(arg, is_last=False) for arg in node.args[node.op == "apply" :])
