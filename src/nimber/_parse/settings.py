"""The parameters given with `--set`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from nimber._model.errors import InputError
from nimber._model.states import freeze
from nimber._model.text import brief
from nimber._parse.literals import fields, read_field
from nimber._parse.numbers import NUMBER, read_number, refuse_thousands


@dataclass(frozen=True)
class Settings:
    """Parameters with one value, and parameters with a range of them."""

    values: dict[str, Any] = field(default_factory=dict)
    ranges: dict[str, range] = field(default_factory=dict)

    def without_ranges(self) -> dict[str, Any]:
        """The values, for a command that has no use for ranges."""
        for name in self.ranges:
            raise InputError(f"{name} needs one value here. Ranges are for pattern and check.")
        return self.values


def read_settings(items: Iterable[str]) -> Settings:
    """Read items like `k=4`, `takes=1,3,4` and `k=3..12`, where both ends are included.

    >>> read_settings(["takes=1,3", "k=3..12"])
    Settings(values={'takes': (1, 3)}, ranges={'k': range(3, 13)})
    """
    settings = Settings()
    for item in items:
        name, _, text = (piece.strip() for piece in item.partition("="))
        if not name.isidentifier() or not fields(text):
            raise InputError(f"--set takes NAME=VALUE, as in k=4, not {brief(item)}")
        if name in settings.values or name in settings.ranges:
            raise InputError(f"{name} is set twice")
        low, dots, high = (piece.strip() for piece in text.partition(".."))
        if dots and NUMBER.fullmatch(low):
            settings.ranges[name] = range(read_number(low), read_number(high) + 1)
            if not settings.ranges[name]:
                raise InputError(f"the range {brief(text)} is empty")
        else:
            refuse_thousands(text, only_if_padded=True)
            values = [freeze(value) for piece in fields(text) for value in read_field(piece)]
            single = len(values) == 1 and not text.endswith(",")
            settings.values[name] = values[0] if single else tuple(values)
    return settings
