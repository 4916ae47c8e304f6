"""The list of built-in games, and finding one by name."""

import unicodedata
from collections.abc import Iterator
from importlib import import_module

from nimber.games._entry import Entry

# Each family's module, with the public names in it. They are imported only when they are needed.
FAMILIES = {
    "_nim": ("nim",),
    "_lasker": ("lasker",),
    "_subtraction": ("subtraction", "all_but", "subtract_a_square"),
    "_octal": (
        "octal",
        "kayles",
        "dawsons_chess",
        "dawsons_kayles",
        "grundys_game",
        "officers",
        "treblecross",
    ),
    "_wythoff": ("wythoff",),
    "_euclid": ("euclid",),
    "_fibonacci_nim": ("fibonacci_nim",),
    "_piles": ("moore", "staircase"),
    "_knight": ("knight",),
    "_graph": ("graph",),
    "_coins": ("turning_turtles", "mock_turtles", "ruler", "turning_corners"),
    "_hackenbush": ("green_hackenbush",),
    "_cram": ("cram",),
    "_chomp": ("chomp",),
    "_node_kayles": ("node_kayles",),
    "_stone_games": (
        "predict_the_winner",
        "stone_game",
        "stone_game_2",
        "stone_game_3",
        "stone_game_7",
    ),
    "_domineering": ("domineering",),
    "_partizan_subtraction": ("partizan_subtraction",),
}


def entries() -> Iterator[Entry]:
    """Every built-in game."""
    for family in FAMILIES:
        yield from import_module(f"nimber.games.{family}").ENTRIES


def find(name: str) -> Entry | None:
    """The game with this name or alias, however it is spelt.

    >>> find("Dawson's_Chess").name
    'dawsons-chess'
    """
    wanted = _key(name)
    for entry in entries():
        if wanted in map(_key, (entry.name, *entry.aliases)):
            return entry
    return None


def nearest(name: str) -> str | None:
    """The name of the game that was probably meant."""
    from difflib import get_close_matches

    names = {_key(known): known for entry in entries() for known in (entry.name, *entry.aliases)}
    close = get_close_matches(_key(name)[:100], names, n=1)
    return names[close[0]] if close else None


def _key(name: str) -> str:
    """The name without case, accents, spaces or punctuation."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(c for c in letters if c.isalnum() and unicodedata.category(c) != "Lm")
