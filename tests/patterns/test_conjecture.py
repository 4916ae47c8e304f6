from math import isqrt

import pytest

from nimber import LimitError, Limits, impartial, solve
from nimber._verbs import conjecture
from nimber.games import kayles, nim

HUGE = 10**18


@pytest.fixture(autouse=True)
def short_trial(monkeypatch):
    monkeypatch.setattr(conjecture, "BUDGET", 2_000_000)


@impartial
def take(n, k=3):
    return range(max(0, n - k), n)


@impartial
def any_amount(n):
    yield from range(n)


def test_what_is_cheap_is_not_conjectured():
    assert solve(take(100) + take(7), conjecture=True).basis == "computed"
    assert solve(kayles(HUGE), conjecture=True).basis == "proved"


def test_a_sum_with_a_part_out_of_reach():
    answer = solve(take(HUGE + 1) + nim(3), conjecture=True)
    assert (answer.basis, answer.grundy) == ("conjectured", 2)
    assert [(move.part, move.to) for move in answer.winning_moves()] == [
        (0, (HUGE - 1,)),
        (1, (1,)),
    ]
    assert "n % 4" in str(answer) and "checked for n up to" in answer.explain()


def test_misere_play_and_a_huge_parameter():
    assert not solve(take(HUGE + 1), misere=True, conjecture=True).wins
    assert solve(take(HUGE, k=10**9 + 6), conjecture=True).grundy == HUGE % (10**9 + 7)


def test_a_winning_move_among_too_many_to_list():
    answer = solve(any_amount(HUGE, 10**15), conjecture=True)
    assert (answer.best_move.part, answer.best_move.to) == (0, (10**15,))
    with pytest.raises(LimitError, match="too many moves"):
        list(answer.winning_moves())


def test_a_rule_that_would_loop_for_ever_between_two_moves():
    game = impartial(lambda n: [n - d for d in range(1, n) if n % d == 0])
    assert solve(game(3 * 2**50), conjecture=True).grundy == 50


def test_without_a_formula_the_refusal_says_so():
    game = impartial(lambda n: (n - root * root for root in range(1, isqrt(n) + 1)))
    with pytest.raises(LimitError, match="found no formula"):
        solve(game(HUGE), conjecture=True, limits=Limits(moves=200_000), compile=False)
