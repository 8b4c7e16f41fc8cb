"""What the model is doing, in words for a status bar."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

VARIABLE = "BKB_ENGINE"  # names the model for the command line and the server


class State(StrEnum):
    DOWNLOADING = "Downloading the model"
    CONVERTING = "Converting the model"
    LOADING = "Loading the model"
    READY = "The model is ready"
    SLOW = "The model is slow"
    FAILED = "The model is off"

    @property
    def is_starting(self) -> bool:
        return self in (State.DOWNLOADING, State.CONVERTING, State.LOADING)


class Status(NamedTuple):
    state: State
    done: float | None = None  # the share of a download
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.state}: {self.detail}" if self.detail else f"{self.state}."


OnStatus = Callable[[Status], None]
