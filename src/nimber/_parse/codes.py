"""The games of a survey: codes, codes with `?` wildcards, names, and files that list them."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import product
from math import prod

from nimber._model.errors import InputError, LimitError
from nimber._model.game import Game
from nimber._model.progress import listener
from nimber._model.text import brief
from nimber._parse.files import name_of, numbered_lines, read_text
from nimber._parse.games import look_up_built_in

MOST_GAMES = 300_000

# A quoted cell, a name with its numbers after a colon, or any other word.
_FIELD = re.compile(r""""([^"]*)"|'([^']*)'|([^\s,;:]+:[^\s,;]*(?:,[0-9]+(?![.\w]))*|[^\s,;]+)""")
_LOOKS_LIKE_CODE = re.compile(r"[0-9?]?!?[.,][0-9A-V?!\[\]]+")
_HEADINGS = {"code", "codes", "game", "games"}


def read_games(words: Iterable[str]) -> list[Game]:
    """The games that the words name. `?` stands for each octal digit that can go in its place.

    >>> [str(game) for game in read_games(["?.7", "kayles"])]
    ['0.7', '4.7', 'kayles']
    """
    games: list[Game] = []
    for word in words:
        point = word.find(".")
        choices = [
            letter if letter != "?" or point < 0 else "04" if place < point else "01234567"
            for place, letter in enumerate(word)
        ]
        if len(games) + prod(map(len, choices)) > MOST_GAMES:
            raise LimitError(f"a survey may have at most {MOST_GAMES:,} games")
        spellings = map("".join, product(*choices))
        games += [look_up_built_in(text, read_files=False).game for text in spellings]
    return games


def read_games_file(path: str) -> list[Game]:
    """The games in a file: every word, or the column headed `code` or `game` if there is one."""
    games: list[Game] = []
    for number, words in _rows(path):
        try:
            games += read_games(words)
        except InputError as error:
            raise InputError(f"{name_of(path)}, line {number}: {error}") from None
        if len(games) > MOST_GAMES:
            raise LimitError(f"a survey may have at most {MOST_GAMES:,} games")
    if not games:
        raise InputError(f"{name_of(path)} lists no game")
    return games


def _rows(path: str) -> Iterator[tuple[int, list[str]]]:
    """The words that name games on each line, after any titles and headings."""
    lines, column = numbered_lines(read_text(path)), None
    for number, line in lines:
        if _has_code(line) or _names_games(_words(line, column)):
            yield number, _words(line, column)
            yield from ((number, _words(line, column)) for number, line in lines)
            return
        headings = [cell.lower() for cell in _cells(line)]
        places = [place for place, heading in enumerate(headings) if heading in _HEADINGS]
        if places:
            column = places[0] if len(headings) > 1 else None
        else:
            listener().notice(f"{name_of(path)}, line {number}: {brief(line)} is taken as a title")


def _words(line: str, column: int | None = None) -> list[str]:
    if column is not None and column < len(cells := _cells(line)):
        return [cells[column]]
    return [word for groups in _FIELD.findall(line) if (word := "".join(groups).strip())]


def _cells(line: str) -> list[str]:
    """The line as a row of a table, in which a cell may be empty or hold spaces."""
    delimiter = next((mark for mark in "\t;," if mark in re.sub('"[^"]*"', "", line)), " ")
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return [line]
    return [cell.strip() for cell in cells]


def _has_code(line: str) -> bool:
    return bool(_LOOKS_LIKE_CODE.match(line)) or any(map(_LOOKS_LIKE_CODE.fullmatch, _words(line)))


def _names_games(words: list[str]) -> bool:
    try:
        return bool(read_games(words))
    except InputError:
        return False
