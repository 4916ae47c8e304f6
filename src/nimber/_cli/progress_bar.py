"""The progress of long work, on a terminal."""

from rich.console import Console
from rich.progress import BarColumn, Progress, Task, TaskID, TextColumn, TimeRemainingColumn
from rich.text import Text


class _CountColumn(TextColumn):
    def render(self, task: Task) -> Text:
        total = "" if task.total is None else f" of {task.total:,.0f}"
        rate = f", {task.speed:,.0f} a second" if task.speed else ""
        return Text(f"{task.completed:,.0f}{total} {task.description}{rate}")


class _TimeLeftColumn(TimeRemainingColumn):
    def render(self, task: Task) -> Text:
        return Text("") if task.total is None else super().render(task) + " left"


class ProgressBar:
    """A count, its rate and the time left, on standard error."""

    def __init__(self) -> None:
        self._progress = Progress(
            BarColumn(bar_width=12),
            _CountColumn(""),
            _TimeLeftColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            refresh_per_second=4,
        )
        self._unit: str | None = None
        self._task = TaskID(0)
        self._progress.start()

    def show(self, unit: str, done: int, total: int | None) -> None:
        """Show that `done` units are finished."""
        # Rich works in floats, and a total beyond them is no help to anyone waiting.
        total = total if total is not None and total < 10**18 else None
        if unit != self._unit:
            if self._unit is not None:
                self._progress.remove_task(self._task)
            self._unit = unit
            self._task = self._progress.add_task(unit, total=total, completed=done)
        self._progress.update(self._task, completed=done, total=total)

    def close(self) -> None:
        """Erase the bar."""
        self._progress.stop()
