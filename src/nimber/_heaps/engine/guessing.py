"""Guess and verify: the calling thread guesses ahead, while all the threads verify behind it."""

import time
from collections.abc import Generator
from itertools import pairwise

from nimber._heaps.engine.classes import Classes
from nimber._heaps.engine.plan import make_plan
from nimber._heaps.engine.stepper import Stepper
from nimber._heaps.engine.task import Steps, Task, width_for
from nimber._heaps.engine.verifier import Verifier
from nimber._kernels.heaps.guess import BLOCK, Plan, guess

_STEP_SECONDS = 0.02
_FIRST_SIZE = 2048
_MOST_THREADS = 16  # one thread guesses, and cannot keep more than these busy


class Guesser:
    """Extends the values of an octal game for as long as they are common."""

    def __init__(self, task: Task, stepper: Stepper) -> None:
        self._task, self._stepper = task, stepper
        self.wasted = 0.0  # the seconds that the last rare heap cost in planning and lost guesses
        self._verifiers: list[Verifier] = []
        self._made_for = Classes(0), 0  # the classes and width of the verifiers
        self._guessed = 0  # the first heap without a guess
        self._largest = 0
        self._guess_seconds = self._verify_seconds = 0.0  # for each heap, lately

    def until_rare(self) -> Steps:
        """Go on until a heap turns out to be rare, or guessing does not suit the game."""
        store, stepper = self._task.store, self._stepper
        yield from stepper.review()
        started = time.perf_counter()
        plan = make_plan(self._task, stepper) if stepper.rare.are_behind else None
        self.wasted = time.perf_counter() - started
        if not plan:
            return
        self._guessed, size = store.known, _FIRST_SIZE
        while True:
            started, first, guessed = time.perf_counter(), store.known, self._guessed
            if not self._make_verifiers():
                break
            verified = self._step(plan, size)
            size = self._next_size(size, time.perf_counter() - started)
            yield (store.known - first) * (8 + len(plan.places) // 8)
            if store.known == first == guessed == self._guessed:
                break  # the values have outgrown the plan
            if not verified and not (yield from self._settle()):
                each = self._guess_seconds + self._verify_seconds
                self.wasted += (self._guessed - store.known) * each
                break
        stepper.fit(self._largest)

    def _next_size(self, size: int, seconds: float) -> int:
        """Steps are short enough for Ctrl-C, and for a rare heap to undo only a little."""
        store = self._task.store
        calm = max(_FIRST_SIZE, (store.known - self._stepper.rare.last) // 4)
        size = int(size * min(2, _STEP_SECONDS / max(seconds, 1e-6)))
        return max(BLOCK, min(size, calm, store.chunk // 4))

    def _make_verifiers(self) -> bool:
        """Have verifiers that suit the classes and the values. False if memory is too short."""
        task, stepper = self._task, self._stepper
        classes, width = self._made_for
        if classes != stepper.rare.classes or self._largest >= width:
            width = max(stepper.width, width_for(self._largest))
            room = min(task.job.limits.memory // 4, 2**28) // Verifier.size(task.tuning, width)
            threads = min(task.job.threads, _MOST_THREADS, room)
            self._verifiers = [Verifier(task, stepper, width) for _ in range(threads)]
            self._made_for = stepper.rare.classes, width
        return bool(self._verifiers)

    def _step(self, plan: Plan, size: int) -> bool:
        """Verify the guesses in hand while making more. Returns whether all were confirmed."""
        store, start = self._task.store, self._guessed
        known, largest = store.known, self._largest
        stop = max(start, min(known + 2 * size, start + size, self._task.stop))
        values = store.make_room(stop)
        own, *others = self._shares(range(known, min(start, known + 2 * size)), stop - start)
        for verifier in self._verifiers:
            verifier.forget_if_stale(known)
        best = max(self._verifiers, key=Verifier.witnesses)
        for verifier in self._verifiers[: 1 + len(others)]:
            verifier.catch_up(best)
        jobs = [
            self._task.pool.submit(verifier.verify, values, share, known, largest)
            for verifier, share in zip(self._verifiers[1:], others, strict=False)
        ]
        doubts = [self._verifiers[0].verify(values, own, known, largest) if own else own.stop]
        if doubts[0] == own.stop and start < stop:
            self._guess(plan, start, stop)
        doubts += [job.result() for job in jobs]
        return self._accept([own, *others], doubts)

    def _shares(self, heaps: range, guesses: int) -> list[range]:
        """Divide the verifying so that the threads finish together. The first one guesses too."""
        threads = min(
            len(self._verifiers), self._task.threads_for(len(heaps) * self._verify_seconds)
        )
        if threads == 1:
            return [heaps]
        busy = guesses * self._guess_seconds / self._verify_seconds
        own = max(0, int((len(heaps) + busy) / threads - busy))
        rest = len(heaps) - own
        cuts = [heaps.start + own + rest * share // (threads - 1) for share in range(threads)]
        return [range(start, stop) for start, stop in pairwise([heaps.start, *cuts])]

    def _guess(self, plan: Plan, start: int, stop: int) -> None:
        values, started = self._task.store.values, time.perf_counter()
        self._guessed = guess(values, start, stop, plan)
        self._guess_seconds = (time.perf_counter() - started) / (stop - start)
        self._largest = int(values[start : self._guessed].max(initial=self._largest))

    def _accept(self, shares: list[range], doubts: list[int]) -> bool:
        """Make final the heaps before the first doubt. Returns whether there was none."""
        store, first, seconds = self._task.store, self._task.store.known, 0.0
        for verifier, share, doubt in zip(self._verifiers, shares, doubts, strict=False):
            store.known = doubt
            seconds += verifier.seconds if share else 0.0
            if doubt < share.stop:
                return False
        if store.known > first:
            self._verify_seconds = seconds / (store.known - first)
        return True

    def _settle(self) -> Generator[int, None, bool]:
        """Compute the heap in doubt. Returns whether its guess, and so the later ones, stand."""
        store, stepper = self._task.store, self._stepper
        heap, guessed = store.known, int(store.values[store.known])
        stepper.fit(self._largest)
        stepper.deep_finds.clear()
        yield from stepper.settle()
        for value, back, source in stepper.deep_finds:
            if 2 * back < heap:
                for verifier in self._verifiers:
                    verifier.teach(value, back, source)
        return bool(store.values[heap] == guessed)
