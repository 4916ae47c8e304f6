"""How far the limits let the engine go.

The engine keeps a heap in a byte or two and examines moves by the vector, so a limit that is set
for a rule in Python is scaled up to stand for about the same memory and the same wait.
"""

from nimber._heaps.sequence import HeapSequence

_HEAPS_A_STATE = 100
_ENGINE_MOVES_A_MOVE = 200
# What a heap costs apart from its moves: storing it, and looking through it for a period.
_MOVES_A_HEAP = 30

# A search for a period that may not be there gets one part in so many of the limit on moves.
QUICK_SEARCH = 400
LONG_SEARCH = 20


def has_spent(sequence: HeapSequence, parts: int) -> bool:
    """Whether the sequence has used one of so many parts of its moves, or all of its heaps."""
    return cost(sequence) * parts > _most_moves(sequence) or sequence.known > last_heap(sequence)


def is_hopeless(sequence: HeapSequence, heap: int) -> bool:
    """Whether the heap is too far to compute, and the search for a period has had its share."""
    if heap < sequence.known:
        return False
    if heap > last_heap(sequence):
        return has_spent(sequence, QUICK_SEARCH)
    # The first heaps of a sparse game are its dearest, so an early forecast would be too gloomy.
    too_dear = cost(sequence) * heap > _most_moves(sequence) * sequence.known
    return too_dear and has_spent(sequence, LONG_SEARCH)


def last_heap(sequence: HeapSequence) -> int:
    """The last heap that may be computed."""
    return sequence.job.limits.states * _HEAPS_A_STATE


def cost(sequence: HeapSequence) -> int:
    """What the heaps so far have cost, in the engine's moves."""
    return sequence.work + _MOVES_A_HEAP * sequence.known


def _most_moves(sequence: HeapSequence) -> int:
    return sequence.job.limits.moves * _ENGINE_MOVES_A_MOVE
