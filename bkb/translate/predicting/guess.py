"""A possible next word."""

from typing import NamedTuple


class Guess(NamedTuple):
    chance: float
    number: int
    key: str  # empty for the end of the sentence
