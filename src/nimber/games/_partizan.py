"""Partizan games: Domineering, and subtraction games with a set for each side."""

from collections.abc import Iterable, Iterator
from typing import Any

from nimber._model.decorators import built_in
from nimber._model.errors import InputError, LimitError
from nimber._model.game import Game
from nimber._model.rule import Player, Rule
from nimber._model.states import Option, whole_number
from nimber._model.text import brief
from nimber._render.drawings import board, piles
from nimber._solvers.partizan.domineering import DomineeringSearch, regions
from nimber._solvers.partizan.subtraction import SubtractionOutcomes
from nimber._solvers.partizan.traits import PartizanTraits
from nimber._solvers.recursion import Spend
from nimber.games._entry import Entry
from nimber.games._heap_game import check_heap

MOST_SQUARES = 400
# With a larger take than this, a search of the heaps that play reaches beats a table of all.
_LARGEST_TAKE_TABULATED = 100_000


def _read_boards(arguments: tuple[Any, ...]) -> Iterator[str]:
    words = [word for item in arguments for word in (item if isinstance(item, tuple) else (item,))]
    if not words:
        raise InputError('domineering needs a board: its size, as in 5x6, or a drawing, "..#/..."')
    rest = iter(words)
    for word in rest:
        if isinstance(word, str):
            yield _drawn(word)
        elif (second := next(rest, None)) is None:
            raise InputError("a board has two sides, rows and then columns, as in 5x6")
        else:
            rows, columns = (whole_number(side, "a side of a board") for side in (word, second))
            _require_small(rows * columns)
            yield "/".join(["." * columns] * rows) if rows and columns else ""


def _drawn(text: str) -> str:
    rows = text.replace("/", " ").split()
    if strange := set("".join(rows)) - {".", "#"}:
        raise InputError(
            "a board is drawn with . for a free square, # for a covered one and / between rows, "
            f"but {brief(text)} has {min(strange)!r}"
        )
    if len(set(map(len, rows))) > 1:
        raise InputError(f"the rows of the board {brief(text)} differ in length")
    _require_small(sum(map(len, rows)))
    return "/".join(rows)


def _require_small(squares: int) -> None:
    if squares > MOST_SQUARES:
        raise LimitError(
            f"a Domineering board may have {MOST_SQUARES} squares, and this has {brief(squares)}"
        )


def _show(drawn: str) -> str:
    rows = drawn.split("/") if drawn else []
    return drawn if "#" in drawn else f"{len(rows)}x{len(rows[0]) if rows else 0}"


def _stride(drawn: str) -> int:
    return len(drawn.partition("/")[0]) + 1


def _describe_domino(drawn: str, option: Option, which: str) -> str:
    changed = (at for at, square in enumerate(drawn) if square != option[0][at])
    first, second = (divmod(at, _stride(drawn)) for at in changed)
    return f"cover {first} and {second}" + ("" if which == "the board" else f" on {which}")


_DOMINEERING = PartizanTraits(
    components=regions,
    engine=lambda game, spend: DomineeringSearch(spend),
    read=_read_boards,
    noun="board",
    show=_show,
    describe=_describe_domino,
    draw=lambda drawn: board(*drawn.split("/")),
)


@built_in("domineering", _DOMINEERING, "partizan")
def domineering(drawn: str, player: Player) -> Iterator[str]:
    step = _stride(drawn) if player is Player.LEFT else 1
    for at in range(len(drawn) - step):
        if drawn[at] == drawn[at + step] == ".":
            yield f"{drawn[:at]}#{drawn[at + 1 : at + step]}#{drawn[at + step + 1 :]}"


def partizan_subtraction(left: Iterable[int], right: Iterable[int]) -> Game:
    """The game in which Left takes one of the first amounts from a heap, and Right of the second.

    >>> from nimber import solve
    >>> solve(partizan_subtraction({1, 2}, {1, 3})(10**18)).outcome_class
    'L'
    """
    takes = {Player.LEFT: _amounts(left), Player.RIGHT: _amounts(right)}

    def rule(n: int, player: Player) -> list[int]:
        return [n - take for take in takes[player] if take <= n]

    def engine(game: Game, spend: Spend) -> SubtractionOutcomes:
        return SubtractionOutcomes(takes[Player.LEFT], takes[Player.RIGHT], spend)

    largest = max(amounts[-1] for amounts in takes.values())
    traits = PartizanTraits(
        engine=engine if largest <= _LARGEST_TAKE_TABULATED else None,
        check=check_heap,
        noun="heap",
        describe=lambda heap, option, which: f"take {which} from {heap} to {option[0]}",
        draw=piles,
    )
    sets = "/".join(",".join(map(str, amounts)) for amounts in takes.values())
    return Game(f"partizan-subtraction:{sets}", Rule(rule, "partizan"), traits)


def _amounts(takes: Iterable[int]) -> tuple[int, ...]:
    if not isinstance(takes, Iterable) or isinstance(takes, str):
        raise InputError(f"each side's amounts must be a set, such as {{1, 3}}, not {brief(takes)}")
    amounts = sorted({whole_number(take, "an amount to take", least=1) for take in takes})
    if not amounts:
        raise InputError("each side needs at least one amount to take")
    return tuple(amounts)


ENTRIES = [
    Entry(
        name="domineering",
        game=domineering,
        rule="Cover two free squares with a domino: Left vertically, Right horizontally. Give "
        "the board as ROWSxCOLUMNS, or draw it, as in ..#/... with # for a covered square.",
        example="domineering 3x4",
        reach="boards of about 40 squares",
    ),
    Entry(
        name="partizan-subtraction",
        build=partizan_subtraction,
        takes="sets",
        rule="Left takes one of the amounts before the slash from a heap, and Right one of those "
        "after it.",
        example="partizan-subtraction:1,2/1,3 7",
        reach="one heap of any size, through a proved period; sums of two heaps in the hundreds",
    ),
]
