"""The definitions, written as plainly as possible. Every faster path is compared with them."""

from collections import Counter
from functools import cache
from itertools import count


@cache
def grundy_of(game, state):
    seen = set()
    for option in game.options(state):
        total = 0
        for part in option:
            total ^= grundy_of(game, part)
        seen.add(total)
    return next(value for value in count() if value not in seen)


def wins(position, misere=False, player=None):
    """Whether the player to move wins, by a search of the whole position that uses no theory."""
    known = {}

    def search(position, player):
        key = frozenset(Counter(position.parts).items()), player
        if key not in known:
            after = [move.position for move in position.moves(player)]
            opponent = player and player.opponent
            known[key] = any(not search(p, opponent) for p in after) if after else misere
        return known[key]

    return search(position, player)
