"""How far the limits let the engine go.

The engine keeps a heap in a byte or two and examines moves by the vector, so a limit that is set
for a rule in Python is scaled up to stand for about the same memory and the same wait.
"""

from nimber._heaps.sequence import HeapSequence

_HEAPS_A_STATE = 100
_ENGINE_MOVES_A_MOVE = 1000
# What a heap costs apart from its moves: storing it, and looking through it for a period.
_MOVES_A_HEAP = 30

# The shares of the limit on moves that go to looking for a period that may not be there.
QUICK_SEARCH = 1 / 300
LONG_SEARCH = 1 / 20


def has_spent(sequence: HeapSequence, share: float) -> bool:
    """Whether the sequence has used this share of what the limits allow, or all of its heaps."""
    spent = round(_cost(sequence) / share)
    return spent > _most_moves(sequence) or sequence.known > last_heap(sequence)


def can_reach(sequence: HeapSequence, heap: int) -> bool:
    """Whether the limits would hold up to this heap, if the rest cost no more than the first."""
    affordable = _cost(sequence) * heap <= _most_moves(sequence) * sequence.known
    return affordable and heap <= last_heap(sequence)


def last_heap(sequence: HeapSequence) -> int:
    """The last heap that may be computed."""
    return sequence.job.limits.states * _HEAPS_A_STATE


def _cost(sequence: HeapSequence) -> int:
    return sequence.work + _MOVES_A_HEAP * sequence.known


def _most_moves(sequence: HeapSequence) -> int:
    return sequence.job.limits.moves * _ENGINE_MOVES_A_MOVE
