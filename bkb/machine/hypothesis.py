"""What a model is asked, and what it answers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bkb.text.tokens import Token

BEAM = 4  # so many translations come from beam search, and the others are drawn at random


class Request(NamedTuple):
    source: str
    typed: str = ""  # whole words to go on from; without any, the request is for translations


class Hypothesis(NamedTuple):
    """A translation, or what follows the typed words. It may lack tags and placeholders."""

    tokens: list[Token]
    attention: NDArray[np.float32]  # by source token and own token; a column adds up to 1 at most
    score: float  # a log probability: of a translation's mean piece, or of all a continuation


Hypotheses = tuple[Hypothesis, ...]  # the best first
Consult = Callable[[Request], Hypotheses | None]  # None until the answer has come


def no_model(_: Request) -> Hypotheses:
    return ()
