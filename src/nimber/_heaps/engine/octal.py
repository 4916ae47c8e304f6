"""The method for finite octal codes and Grundy's game: one heap at a time, or guess and verify."""

import time

from nimber._heaps.engine.guessing import Guesser
from nimber._heaps.engine.stepper import Stepper
from nimber._heaps.engine.task import Steps, Task

_FIRST_GUESS = 128  # the kernels look back this far


def octal(task: Task) -> Steps:
    """Compute heaps one at a time while rare ones keep coming, and guess between them.

    Guessing starts once the wait since the last rare heap has cost as much as a false start
    does, so neither choice can lose more than about half of the time.
    """
    store, tuning, stepper = task.store, task.tuning, Stepper(task)
    guesser, patience = Guesser(task, stepper), tuning.patience
    while True:
        yield from _until_calm(task, stepper, patience)
        if task.to - store.known >= tuning.worth_guessing and store.known >= _FIRST_GUESS:
            yield from guesser.until_rare()
            patience = min(max(tuning.patience, guesser.wasted), 1000 * tuning.patience)


def _until_calm(task: Task, stepper: Stepper, patience: float) -> Steps:
    """Step until so many seconds pass without a rare heap."""
    calm = 0.0
    while True:
        started, last = time.perf_counter(), stepper.rare.last
        yield from stepper.step()
        calm = calm + time.perf_counter() - started if stepper.rare.last == last else 0.0
        if calm >= patience and stepper.rare.are_behind:
            return
