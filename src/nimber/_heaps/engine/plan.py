"""Turn the rare heaps into the plan that the guessing kernel follows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber._heaps.engine.classes import Classes
from nimber._heaps.engine.stepper import Stepper
from nimber._heaps.engine.task import Task
from nimber._kernels.heaps.guess import BLOCK, STRIDE, WORD, Plan

MOST_WIDTH = 4096  # beyond this, words of bits cost more than marking one value at a time
_SAMPLE = 2048  # recent heaps that show how many words a block needs


def make_plan(task: Task, stepper: Stepper) -> Plan | None:
    """The plan for the heaps that come next, or None if guessing does not suit the game."""
    store, classes = task.store, stepper.rare.classes
    if stepper.width > MOST_WIDTH or store.values.dtype != np.uint16:
        return None
    backs, indices = _terms(store.values, stepper)
    near = backs < BLOCK
    if (indices[near] >= WORD).any():
        return None
    span = task.tuning.span
    while True:
        stretches, places = _lay_out(backs, span)
        length = int(stretches[-1, 0] + stretches[-1, 2]) + span + STRIDE
        if 2 * length <= task.job.limits.memory // 16:
            break
        if span < 2 * STRIDE:
            return None
        span //= 2
    recent = store.values[max(0, store.known - _SAMPLE) : store.known]
    return Plan(
        mask=classes.mask,
        flips=classes.flips(0, STRIDE + 1).astype(np.uint16),
        span=span,
        window=np.empty(length, np.uint16),
        stretches=stretches,
        places=places[::-1].astype(np.uint32),
        indices=indices[::-1].astype(np.uint32),
        near=_near_table(backs[near], indices[near]),
        reached=np.zeros(MOST_WIDTH // 2 // WORD * BLOCK, np.uint32),
        usual_words=_usual_words(classes, recent),
    )


def _terms(values: NDArray[Any], stepper: Stepper) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each move that may reach a common value: how far back it looks, and the index it adds."""
    classes, rare, game = stepper.rare.classes, stepper.rare.heaps, stepper.game
    # With classes by parity, an odd take that leaves a common heap reaches a rare value.
    singles = game.singles if classes.parity is None else game.singles[game.singles % 2 == 0]
    added = classes.indices(values[rare].astype(np.int64))
    backs = np.concatenate([singles, *(rare + take for take in game.splits[:, 0])])
    indices = np.concatenate([np.zeros_like(singles), np.tile(added, len(game.splits))])
    return np.divmod(np.unique(backs * MOST_WIDTH + indices), MOST_WIDTH)


def _lay_out(backs: NDArray[Any], span: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The stretches of heaps that a span looks at, and each term's place in the window.

    Terms that are less than a span apart share a stretch. The first runs into the span itself.
    """
    backs = np.concatenate([[0], backs])
    starts = np.diff(backs, prepend=-2 * span) > span
    nearest, furthest = backs[starts], backs[np.roll(starts, -1)]
    lengths = furthest - nearest + span
    places = np.cumsum(lengths + STRIDE) - (lengths + STRIDE)
    lengths[0] -= span
    stretch = np.cumsum(starts) - 1
    return np.column_stack([places, furthest, lengths]), ((places + furthest)[stretch] - backs)[1:]


def _near_table(backs: NDArray[Any], indices: NDArray[Any]) -> NDArray[np.uint32]:
    table = np.zeros((WORD + 1, 2 * BLOCK), np.uint32)  # a spare row, for loads that overrun
    bits = np.arange(WORD, dtype=np.uint32)
    for back, index in zip(backs.tolist(), indices.tolist(), strict=True):
        table[:WORD, BLOCK + back] |= 1 << (bits ^ index)
    return table


def _usual_words(classes: Classes, recent: NDArray[Any]) -> int:
    blocks = classes.indices(recent[len(recent) % BLOCK :].astype(np.int64)).reshape(-1, BLOCK)
    return 1 + int(np.sort(blocks.max(axis=1))[len(blocks) * 2 // 3]) // WORD
