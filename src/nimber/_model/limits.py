"""What a job may spend, and the account of what it has spent."""

import os
import sys
from dataclasses import dataclass, fields

from nimber._model.errors import InputError, LimitError
from nimber._model.progress import listener
from nimber._model.states import whole_number
from nimber._model.text import brief, byte_size

# Compiled code is about this much quicker, so the same limit stands for the same wait.
COMPILED_MOVES_PER_MOVE = 100
MOST_THREADS = 1024
_WORK_BETWEEN_CHECKS = 200_000
# The compiler may be loaded in the middle of a job, and its memory is not the job's.
_COMPILER_MEMORY = 256 * 2**20

MORE_STATES = "raise the limit with --max-states (Limits(states=...) in Python)"
MORE_MOVES = "raise the limit with --max-moves (Limits(moves=...) in Python)"
MORE_MEMORY = "raise the limit with --memory (Limits(memory=...) in Python)"


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The most that one call may use: states stored, moves examined, and bytes of memory.

    >>> Limits(states=10**8).states
    100000000
    """

    states: int = 12_000_000
    moves: int = 300_000_000
    memory: int = 2 * 2**30

    def __post_init__(self) -> None:
        for field in fields(self):
            number = whole_number(getattr(self, field.name), f"the limit on {field.name}", least=1)
            object.__setattr__(self, field.name, number)


class Job:
    """One call of a verb: how it may run, and how much it has spent."""

    def __init__(
        self, limits: Limits | None = None, *, threads: int | None = None, compile: bool = True
    ) -> None:
        if not isinstance(limits, Limits | None):
            raise InputError(f"limits must be a nimber.Limits, not {brief(limits)}")
        self.limits = limits or Limits()
        self.threads = _thread_count(threads)
        self.compile = compile
        self._memory_at_start: int | None = None
        self.restart()

    def restart(self) -> None:
        """Open a new account, for the next question of a long-lived job."""
        self.states = 0
        self.moves = 0
        self._compiled_moves = 0
        self._next_check = _WORK_BETWEEN_CHECKS

    @property
    def moves_left(self) -> int:
        """How many more moves the interpreter may examine."""
        discount = self._compiled_moves - self._compiled_moves // COMPILED_MOVES_PER_MOVE
        return self.limits.moves - self.moves + discount

    def spend(self, states: int = 0, moves: int = 0, *, compiled: bool = False) -> None:
        """Record work, report progress, and raise `LimitError` once a limit is passed."""
        self.states += states
        self.moves += moves
        if compiled:
            self._compiled_moves += moves
        self.require(self.states)
        if self.moves_left < 0:
            raise _passed(f"{self.limits.moves:,} moves", MORE_MOVES)
        if self.states + self.moves >= self._next_check:
            self._next_check = self.states + self.moves + _WORK_BETWEEN_CHECKS
            self.check_memory()
            listener().advance("states", self.states)

    def require(self, states: int) -> None:
        """Refuse, before any work, a job that is known to need more states than the limit."""
        if states > self.limits.states:
            raise _passed(f"{self.limits.states:,} states", MORE_STATES)

    def reserve(self, size: int, what: str) -> None:
        """Refuse, before any work, something of `size` bytes that the memory limit cannot hold."""
        if size > self.limits.memory:
            raise LimitError(
                f"{what} needs {byte_size(size)}, and the limit on memory is "
                f"{byte_size(self.limits.memory)}. Ask for less, or {MORE_MEMORY}."
            )

    def check_memory(self) -> None:
        """Raise `LimitError` if the process has grown past the limit since the first check."""
        import psutil

        in_use = psutil.Process().memory_info().rss
        if self._memory_at_start is None:
            self._memory_at_start = in_use
        allowed = self.limits.memory + _COMPILER_MEMORY * ("llvmlite" in sys.modules)
        if in_use - self._memory_at_start > allowed:
            raise _passed(f"{byte_size(self.limits.memory)} of memory", MORE_MEMORY)


def _passed(amount: str, advice: str) -> LimitError:
    return LimitError(
        f"stopped at the limit of {amount}. Check that the game ends, try a smaller position, "
        f"or {advice}."
    )


def _thread_count(threads: int | None) -> int:
    if threads is None:
        usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
        return usable or os.cpu_count() or 1
    count = whole_number(threads, "the number of threads", least=1)
    if count > MOST_THREADS:
        raise InputError(f"the number of threads must be at most {MOST_THREADS}")
    return count
