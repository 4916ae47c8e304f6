import pytest

from nimber import impartial, solve
from nimber.games import (
    domineering,
    graph,
    kayles,
    nim,
    predict_the_winner,
    subtract_a_square,
    subtraction,
    wythoff,
)


def explained(position, **how):
    return " ".join(solve(position, **how).explain().split())


@pytest.mark.parametrize(
    ("position", "phrases"),
    [
        (
            nim(3, 4, 5),
            [
                "first heap 3 011 second heap 4 100 third heap 5 101 XOR 2 010",
                "4 xor 2 = 6 no",
                "5 xor 2 = 7 no",
                "take the first heap from 3 to 1. That leaves 1 xor 4 xor 5 = 0",
            ],
        ),
        (nim(2, 2), ["Every move changes exactly one heap"]),
        (
            subtraction({1, 2, 3})(4),
            ["mex{1, 2, 3} = 0", "from 0 to 3", "reverses the move: take the heap from 3 to 0"],
        ),
        (subtraction({2, 3})(5) + nim(1), ["though the value goes up"]),
        (kayles(10**18), ["g(n + 12) = g(n)", "Guy and Smith"]),
        (wythoff(3, 5), ["golden ratio", "the losing pair is (3, 5)", "mex{2, 3, 4, 5, 6} = 0"]),
        (wythoff(1000, 2000), ["(1618, 2618)", "faces wythoff 1000,618"]),
        (graph([(1, 2), (2, 1), (1, 3), (3, 4)])(1), ["cycle", "from 2 to 1"]),
        (predict_the_winner(1, 5, 233, 7), ["line of best play", "234 and 12", "lead is 222"]),
        (domineering(1, 2), ["Left starts loses", "Right starts wins", "class R"]),
    ],
    ids=str,
)
def test_worked_examples(position, phrases):
    text = explained(position)
    assert [phrase for phrase in phrases if phrase not in text] == []


@pytest.mark.parametrize(
    ("heaps", "phrase"),
    [
        ((1, 1, 1), "loses, where in normal play they would win"),
        ((1, 1), "wins, where in normal play they would lose"),
        ((1, 1, 5), "Instead take the third heap from 5 to 1"),
        ((2, 3), "the normal rule holds"),
    ],
)
def test_misere_nim_says_where_it_departs(heaps, phrase):
    assert phrase in explained(nim(*heaps), misere=True)


def test_long_lists_are_shortened():
    for position in (nim(*range(5000)), subtract_a_square(5000), nim(10**30, 5) + kayles(60)):
        assert len(solve(position).explain().splitlines()) < 70


def test_a_users_text_stays_text_in_a_notebook():
    answer = solve(impartial(lambda word: [word[1:]] if word else [])("<b>x&"))
    assert "<b>" not in answer._repr_html_()
    assert "&lt;b&gt;" in answer._repr_html_()
