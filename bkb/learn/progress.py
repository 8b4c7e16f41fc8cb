"""What a build says while it runs, and when it is done."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from bkb.store.readings import Tally


class Stage(StrEnum):
    WAITING = "Waiting for another build"
    COMPILING = "Compiling for this computer, which is needed only once"
    READING = "Reading"
    INDEXING = "Indexing"
    LINKING = "Linking words"
    TUNING = "Tuning"
    SAVING = "Saving"
    DRAFTING = "Drafting"


class Progress(NamedTuple):
    stage: Stage
    done: float | None = None  # the share of the stage, where that is known
    detail: str = ""


# It may raise to cancel the build, which leaves the bank as it was last published.
OnProgress = Callable[[Progress], None]


class SourceReport(NamedTuple):
    path: Path
    tally: Tally
    problem: str = ""  # why it could not be read; the pairs that it gave before are kept


class Report(NamedTuple):
    sources: list[SourceReport]
    removed: list[Path]


def quietly(_: Progress) -> None:
    """Tell nobody."""
