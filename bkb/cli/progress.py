"""Progress on standard error: a bar on a terminal, and a line for each stage elsewhere."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bkb.cli.streams import warn
from bkb.text.codes import printable

# A stage's name, the share of it that is done if known, and a detail.
Show = Callable[[tuple[str, float | None, str]], None]


@contextmanager
def progress_display() -> Iterator[Show]:
    with (_bar if sys.stderr.isatty() else _log)() as show:
        yield show


@contextmanager
def _log() -> Iterator[Show]:
    told = set[str]()

    def show(progress: tuple[str, float | None, str]) -> None:
        if progress[0] not in told:
            told.add(progress[0])
            warn(f"{progress[0]}...")

    yield show


@contextmanager
def _bar() -> Iterator[Show]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    label, detail = (
        TextColumn(text, markup=False) for text in ("{task.description}", "{task.fields[detail]}")
    )
    bar = Progress(
        label,
        BarColumn(),
        TimeElapsedColumn(),
        detail,
        console=Console(stderr=True),
        transient=True,
    )

    def show(progress: tuple[str, float | None, str]) -> None:
        stage, done, note = progress
        if not bar.tasks or bar.tasks[0].description != stage:
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.add_task(stage, total=None if done is None else 1, detail="")
            bar.start()
        bar.update(bar.task_ids[0], completed=done, detail=printable(note))

    try:
        yield show
    finally:
        if bar.tasks:
            bar.stop()
