"""The method for finite octal codes and Grundy's game: one heap at a time, or guess and verify."""

import time

from nimber._heaps.engine.direct import Stepper
from nimber._heaps.engine.task import Steps, Task

_FIRST_GUESS = 128  # the kernels look back this far


def octal(task: Task) -> Steps:
    """Compute heaps one at a time while rare ones keep coming, and guess between them.

    Guessing starts once the wait since the last rare heap has cost as much as a false start
    does, so neither choice can lose more than about half of the time.
    """
    stepper, guesser = Stepper(task), None
    store, tuning = task.store, task.tuning
    patience = tuning.patience
    try:
        while True:
            yield from _until_calm(task, stepper, patience)
            if task.to - store.known >= tuning.worth_guessing and store.known >= _FIRST_GUESS:
                from nimber._heaps.engine.guessing import Guesser

                guesser = guesser or Guesser(task, stepper)
                yield from guesser.until_rare()
                patience = min(max(tuning.patience, guesser.wasted), 1000 * tuning.patience)
    finally:
        if guesser:
            guesser.close()


def _until_calm(task: Task, stepper: Stepper, patience: float) -> Steps:
    """Step until so many seconds pass without a rare heap, and no move leaves a rare heap whole."""
    calm, longest_take = 0.0, task.code.head[-1][0]
    while True:
        started, last_rare = time.perf_counter(), stepper.last_rare
        yield from stepper.step(task.stop)
        calm = calm + time.perf_counter() - started if stepper.last_rare == last_rare else 0.0
        if calm >= patience and task.store.known > stepper.last_rare + longest_take:
            return
