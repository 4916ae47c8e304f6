"""Positions, from the words of a command or the lines of a file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from nimber._model.errors import InputError, RuleError
from nimber._model.game import Game
from nimber._model.position import Position
from nimber._model.progress import listener
from nimber._model.rule import Player
from nimber._model.states import freeze
from nimber._model.text import brief
from nimber._parse.files import name_of, numbered_lines, read_text
from nimber._parse.games import Named, look_up, refuse_unused, with_params
from nimber._parse.graphs import vertex
from nimber._parse.literals import fields, read_field, read_literal
from nimber._parse.numbers import NUMBER, refuse_thousands

_MOST_TITLE_LINES = 5


def read_position(words: Sequence[str], params: Mapping[str, Any] | None = None) -> Position:
    """The position that the words of a command spell.

    >>> read_position(["nim", "1e3", "2^4", "+", "wythoff", "3,5"])
    <Position nim 1000 16 + wythoff 3,5>
    """
    return PositionReader(params or {}).from_words(words)


class PositionReader:
    """Reads positions, and loads each game that they name only once."""

    def __init__(self, params: Mapping[str, Any], find: Callable[[str], Named] = look_up) -> None:
        self._params = params
        self._find = find
        self._games: dict[str, Named] = {}

    def from_words(self, words: Sequence[str]) -> Position:
        """The sum that these words spell: games with their states, and a lone `+` between."""
        terms = _terms(words)
        games = [self._game(name) for name, *_ in terms]
        refuse_unused(self._params, games)
        parts = []
        for named, (_, *rest) in zip(games, terms, strict=True):
            for word in rest:
                if not named.on_graph:
                    refuse_thousands(word, only_if_padded=not _is_on_one_heap(named))
            parts.append(_position(named, rest, whole_words=True).parts)
        return Position(tuple(chain(*parts)))

    def from_file(self, name: str, path: str) -> list[Position]:
        """The positions of one game in a file, one a line."""
        return self.from_text(name, read_text(path), path)

    def from_text(self, name: str, text: str, path: str) -> list[Position]:
        """The positions of one game in the text of the file at `path`."""
        named = self._game(name)
        refuse_unused(self._params, [named])
        lines = list(numbered_lines(text))
        skipped = _title_lines(named, [line for _, line in lines[: _MOST_TITLE_LINES + 1]])
        for number, line in lines[:skipped]:
            listener().notice(f"{name_of(path)}, line {number}: skipped the heading {brief(line)}")
        positions = []
        for number, line in lines[skipped:]:
            try:
                positions.append(_position(named, [line], whole_words=False))
            except InputError as error:
                raise InputError(f"{name_of(path)}, line {number}: {error}") from None
        if not positions:
            raise InputError(f"{name_of(path)} has no positions")
        return positions

    def _game(self, name: str) -> Named:
        if name not in self._games:
            named = self._find(name)
            self._games[name] = named._replace(game=with_params(named, self._params))
        return self._games[name]


def _terms(words: Sequence[str]) -> list[list[str]]:
    terms: list[list[str]] = [[]]
    for word in words:
        if word == "+":
            terms.append([])
        else:
            terms[-1].append(word)
    if not all(terms):
        raise InputError("a game is missing. Write a sum like this: nim 3 4 + kayles 5")
    return terms


def _position(named: Named, words: Sequence[str], *, whole_words: bool) -> Position:
    game = named.game
    if named.on_graph:
        # A state in brackets, such as a graph with some edges cut, may run over several words.
        joined = [" ".join(words)] if words and words[0].startswith(("(", "[")) else words
        return game(*chain(*(_vertices(game, text) for text in joined)))
    pieces = fields(" ".join(words))
    if not whole_words:
        # A spreadsheet may put quotes round any cell, a number or a list of them included.
        pieces = list(chain(*map(_without_cell_quotes, pieces))) if named.built_in else pieces
    values = [value for piece in _without_times(pieces) for value in read_field(piece)]
    if len(values) == 1 and isinstance(values[0], list) and _lists_parts(named, values[0]):
        values = values[0]
    return game(*values)


def _without_cell_quotes(piece: str) -> list[str]:
    return fields(piece[1:-1]) if len(piece) > 1 and piece[0] == piece[-1] == '"' else [piece]


def _without_times(pieces: list[str]) -> Iterator[str]:
    """Drops the x of `5 x 7`."""
    for at, piece in enumerate(pieces):
        is_times = piece in ("x", "\N{MULTIPLICATION SIGN}") and 0 < at < len(pieces) - 1
        if not (is_times and NUMBER.fullmatch(pieces[at - 1]) and NUMBER.fullmatch(pieces[at + 1])):
            yield piece


def _lists_parts(named: Named, items: list[Any]) -> bool:
    """Whether `[3, 4, 5]` means 3 4 5. It does, unless it is a state that the rule can play."""
    if not items:
        return False
    if named.built_in or named.game.shape.is_tuple:
        return True
    return not _plays(named.game, freeze(items))


def _plays(game: Game, state: Any) -> bool:
    game.require_params()
    try:
        next(game.options(state, Player.LEFT), None)
    except RuleError:
        return False
    return True


def _is_on_one_heap(named: Named) -> bool:
    traits = named.game.traits
    return traits.noun == "heap" or (named.game.shape.size == 1 and not traits.read)


def _vertices(game: Game, text: str) -> list[Any]:
    """The vertices that the text names. A name may itself hold spaces or commas."""
    if _is_position(game, vertex(text)):
        return [vertex(text)]
    inner = text[1:-1] if text.startswith("[") and text.endswith("]") else text
    names = [read_literal(piece) if piece[0] in "\"'(" else piece for piece in fields(inner)]
    return [vertex(name) if isinstance(name, str) else name for name in names]


def _is_position(game: Game, *values: Any) -> bool:
    try:
        game(*values)
    except InputError:
        return False
    return True


def _title_lines(named: Named, lines: list[str]) -> int:
    """How many of the first lines are a title or a header: words, above lines of data."""
    for at, line in enumerate(lines):
        if _is_data(named, line):
            return at
    return 0


def _is_data(named: Named, line: str) -> bool:
    words = [word.strip("\"'[]()") for word in line.replace(",", " ").replace(";", " ").split()]
    if named.on_graph:
        return any(_is_position(named.game, vertex(w)) for w in [*words, line.strip("\"'")])
    numbers = [not any(map(str.isalpha, word[:1])) for word in words]
    return not numbers or numbers[0] or 2 * sum(numbers) > len(numbers)
