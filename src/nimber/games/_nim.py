"""Nim."""

from nimber._model.code import NIM
from nimber._model.decorators import built_in
from nimber._model.traits import Formula
from nimber.games._entry import Entry
from nimber.games._heap_game import heap_traits

_BOUTON = Formula(
    value=lambda heap: heap,
    options_with=lambda heap, value: [(value,)] if value < heap else [],
    statement="A Nim heap can move to every smaller heap, so its value is its size.",
)


@built_in("nim", heap_traits(NIM, _BOUTON))
def nim(n: int) -> range:
    return range(n - 1, -1, -1)


ENTRIES = [
    Entry(
        name="nim",
        game=nim,
        rule="Take any number of tokens from one heap.",
        example="nim 3 4 5",
        reach="any size, by Bouton's theorem",
    ),
]
