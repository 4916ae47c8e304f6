"""The games of a survey: codes, codes with `?` wildcards, names, and files that list them."""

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
_LOOKS_LIKE_CODE = re.compile(r"[0-9A-Va-v?]?!?[.,][0-9A-Va-v?!\[\]]+")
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
    lines = numbered_lines(read_text(path))
    for number, line in lines:
        headings = [cell.lower() for cell in _cells(line)]
        if found := _HEADINGS.intersection(headings):
            if len(headings) > 1:
                column = min(map(headings.index, found))
                yield from ((number, _column(line, column)) for number, line in lines)
        elif _is_title(line):
            listener().notice(f"{name_of(path)}, line {number}: {brief(line)} is taken as a title")
        else:
            yield number, _words(line)
            yield from ((number, _words(line)) for number, line in lines)


def _words(line: str) -> list[str]:
    return [word for groups in _FIELD.findall(line) if (word := "".join(groups).strip())]


def _cells(line: str) -> list[str]:
    """The line as a row of a table, in which a cell may be empty or hold spaces."""
    import csv

    delimiter = next((mark for mark in "\t;," if mark in re.sub('"[^"]*"', "", line)), " ")
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return [line]
    return [cell.strip() for cell in cells]


def _column(line: str, column: int) -> list[str]:
    cells = _cells(line)
    return [cells[column] if column < len(cells) else line]


def _is_title(line: str) -> bool:
    words = _words(line)
    if any(map(_LOOKS_LIKE_CODE.fullmatch, words)) or _LOOKS_LIKE_CODE.match(line):
        return False
    try:
        read_games(words)
    except InputError:
        return True
    return False
