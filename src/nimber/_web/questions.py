"""What the page may ask. Each class is the body of one route."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

_Text = Annotated[str, Field(max_length=2000)]


class Question(BaseModel):
    """Any body. A misspelt key or a value of the wrong type is refused."""

    model_config = ConfigDict(extra="forbid", strict=True)

    misere: bool = False


class PositionQuestion(Question):
    """The solution and the moves of a position."""

    position: _Text
    first: Literal["left", "right"] | None = None
    explain: bool = False


class MoveQuestion(Question):
    """The move that takes one part to the states in `to`, for a part with too many to list."""

    position: _Text
    first: Literal["left", "right"] | None = None
    part: Annotated[int, Field(ge=0)]
    to: _Text


class TableQuestion(Question):
    """A game's values."""

    game: _Text
    to: Annotated[int, Field(ge=1)] | None = None


class PatternQuestion(Question):
    """A game's formula."""

    game: _Text


ROUTES: dict[str, type[Question]] = {
    "position": PositionQuestion,
    "move": MoveQuestion,
    "table": TableQuestion,
    "pattern": PatternQuestion,
}
