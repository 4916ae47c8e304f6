"""The verdict on a guess, in words."""

from nimber._model.position import Move
from nimber._model.text import brief, counted, listed
from nimber._patterns.formula.signature import Row
from nimber._patterns.refute import Trial
from nimber._patterns.subject import Subject


def arguments(subject: Subject, row: Row) -> str:
    """A row as `n = 6, k = 3`."""
    named = zip(subject.signature.names, row, strict=True)
    return ", ".join(f"{label} = {brief(value)}" for label, value in named)


def holds(subject: Subject, trial: Trial) -> str:
    """How far the guess was right."""
    signature = subject.signature
    first = next(subject.shells(1))[0]
    names = "any three piles" if signature.piles else ", ".join(signature.numbers)
    spans = [f"{names} from {first:,} to {trial.checked_to:,}"]
    spans += [
        f"{label} from {subject.ranges[label][0]:,} to {subject.ranges[label][-1]:,}"
        for label in signature.params
    ]
    among = "including" if signature.piles else "with"
    return (
        f"The guess holds on all {counted(trial.positions, 'position')}, {among} {listed(spans)}."
    )


def fails(subject: Subject, row: Row, truth: int, guess: int, move: Move | None) -> str:
    """The smallest counter-example, with a move that shows it."""
    if isinstance(truth, bool):
        says = f"the player to move {'wins' if truth else 'loses'}"
        says += f", but the guess says {'a win' if guess else 'a loss'}"
    else:
        says = f"the Grundy value is {truth}, but the guess says {brief(guess)}"
    lines = [f"The guess fails at {arguments(subject, row)}: {says}."]
    if move:
        lines.append(f"Winning move: {move}")
    else:
        lines.append("There is no move." if truth else "No move wins.")
    return "\n".join(lines)
