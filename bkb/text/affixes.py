"""The terms in which each language's morphology is written."""

from collections.abc import Callable
from typing import NamedTuple

Affixes = tuple[str, ...]
IsWord = Callable[[str], bool]  # whether the bank has a folded word


class Reading(NamedTuple):
    stem: str
    affixes: Affixes = ()
