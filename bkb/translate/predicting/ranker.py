"""The next-word ranker: a small network that turns candidates' features into probabilities.

Its weights hold no text, and serve every language pair. benchmarks/train_ranker.py trains them.
"""

from functools import cache
from importlib.resources import files

import numpy as np

from bkb.kernels import Floats

MODEL = files(__package__) / "ranker.npz"


def judged(features: Floats) -> tuple[Floats, Floats]:
    """For each row of features: its share of the chances, and the last layer, which led to it."""
    (weights, bias), (middle, pooled, middle_bias), output = _layers()
    hidden = np.maximum(features @ weights + bias, 0)
    # Each candidate is judged beside the best that the others have to show.
    hidden = np.maximum(hidden @ middle + (hidden.max(axis=0) @ pooled + middle_bias), 0)
    return softmax(hidden @ output), hidden


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()  # type: ignore[no-any-return]


@cache
def _layers() -> tuple[tuple[Floats, Floats], tuple[Floats, Floats, Floats], Floats]:
    with MODEL.open("rb") as file, np.load(file) as model:
        middle = model["middle"], model["pooled"], model["middle_bias"]
        return (model["first"], model["first_bias"]), middle, model["output"]
