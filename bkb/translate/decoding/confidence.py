"""How good a draft is likely to be: an estimate of its chrF against the translator's wording."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from bkb.kernels import Floats
from bkb.translate.decoding.decoder import Decoded, Derivation
from bkb.translate.decoding.features import NAMES

MODEL = files(__package__) / "confidence.json"

_PER_TOKEN = [
    "fluency",
    "nearby_fluency",
    "forward",
    "backward",
    "rarity",
    "similarity",
    "unlinked",
]
_PER_TOKEN += ["distance", "copy_rules", "word_rules", "fragment_rules", "lexical_forward", "words"]
SIGNS = [*_PER_TOKEN, "closest_example", "length", "unspaced", "constant"]


def confidence(decoded: Decoded, derivation: Derivation) -> float:
    return float(1 / (1 + np.exp(-signs(decoded, derivation) @ _coefficients())))


def signs(decoded: Decoded, derivation: Derivation) -> Floats:
    """The values that SIGNS names."""
    segment = decoded.segment
    values = derivation.values[[NAMES.index(name) for name in _PER_TOKEN]] / len(segment)
    closest = segment.neighbours.similarity.max(initial=0)
    unspaced = segment.corpus.target.language.is_composed
    return np.array([*values, closest, np.log(len(segment)), unspaced, 1], np.float32)


@cache
def _coefficients() -> Floats:
    model = json.loads(MODEL.read_bytes())
    return np.array([model[name] for name in SIGNS], np.float32)
