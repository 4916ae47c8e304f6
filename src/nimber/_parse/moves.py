"""A move, as a player types it."""

import re
from collections import Counter
from itertools import islice
from typing import Any

from nimber._model.errors import InputError
from nimber._model.position import Move, Position
from nimber._model.rule import Player
from nimber._model.states import freeze
from nimber._model.text import brief
from nimber._parse.literals import fields, read_field

_MOST_MOVES_TRIED = 200_000
_PART = re.compile(r"\s*([0-9]{1,9})\s*(?::|\s)(.+)")
_SQUARE = re.compile(r"\((\d+), (\d+)\)")


def read_move(text: str, position: Position, player: Player | None) -> Move:
    """The move that leaves the typed states. In a sum, the part's number comes first, from 1.

    On a board, the squares that the move names will do as well.

    >>> from nimber.games import kayles
    >>> print(read_move("2: 3 1", kayles(2, 6), None))
    take 2 from the second heap (6), leaving heaps of 1 and 3
    """
    index = 0
    if len(position.parts) > 1 or ":" in text:
        match = _PART.fullmatch(text)
        if not match or not 1 <= int(match[1]) <= len(position.parts):
            raise InputError(f"start with the number of a part, from 1 to {len(position.parts)}")
        index, text = int(match[1]) - 1, match[2].lstrip(": ")
    typed = [freeze(value) for field in fields(text) for value in read_field(field)]
    game, state = position.parts[index]

    if (code := game.traits.code) and typed and all(type(size) is int for size in typed):
        heaps = tuple(sorted(size for size in typed if size)) or (0,)
        if code.allows(state, heaps):
            return Move(position, index, heaps)
    elif typed:
        moves = Position((position.parts[index],)).moves(player)
        tried = list(islice(moves, _MOST_MOVES_TRIED))
        for fits in (_leaves, _names_squares):
            if found := [move for move in tried if fits(move, typed)]:
                best = max(found, key=lambda move: move.gain or 0)
                return Move(position, index, best.to, best.gain)
        if next(moves, None):
            raise InputError("there are too many moves to check that one. Choose from `moves`.")
    raise InputError(f"no move in {position.name_of(index)} leaves {brief(text.strip())}")


def _leaves(move: Move, typed: list[Any]) -> bool:
    return _flat(move.to) == _flat(typed) or Counter(move.to) == Counter(_flat(typed))


def _names_squares(move: Move, typed: list[Any]) -> bool:
    squares = sorted((int(row), int(column)) for row, column in _SQUARE.findall(str(move)))
    numbers = _flat(typed)
    if len(numbers) != 2 * len(squares) or not all(type(n) is int for n in numbers):
        return False
    return squares == sorted(zip(numbers[::2], numbers[1::2], strict=True))


def _flat(values: Any) -> list[Any]:
    if isinstance(values, tuple | list):
        return [item for value in values for item in _flat(value)]
    return [values if not isinstance(values, dict) else repr(values)]
