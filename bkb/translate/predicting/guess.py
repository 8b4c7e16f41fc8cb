"""A possible next word."""

from typing import NamedTuple

from bkb.kernels import Floats


class Guess(NamedTuple):
    chance: float
    number: int
    key: str  # empty for the end of the sentence


class Ranking(NamedTuple):
    """The ranker's own view of the next word."""

    guesses: list[Guess]  # the likeliest first
    keys: list[str]
    grounds: Floats  # its last layer: a row for each of the keys, and one for all other words
