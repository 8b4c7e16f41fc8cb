"""Fit the decoder's weights to a bank, by translating some of its own examples without them.

The weights move towards the highest expected chrF over derivations drawn from the chart (minimum
risk training, Smith and Eisner 2006), and are held near the defaults where the evidence is thin.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from bkb.kernels import Floats
from bkb.rules.knowledge import Knowledge
from bkb.rules.templates.agreement import agreement_of
from bkb.store.corpus import Corpus, Standing
from bkb.translate.chrf import chrf, statistics
from bkb.translate.decoder import Decoded
from bkb.translate.features import NAMES
from bkb.translate.translator import Translator

SMALLEST_BANK = 2000  # pairs; a smaller one is served better by the defaults

_DOCUMENTS, _DOCUMENT_SIZE, _TAKEN = 10, 200, 24
_ROUNDS = 2
_LONGEST = 40  # tokens
_DRAWS = ((40, 0.7), (40, 1.6))  # how many derivations, at which temperature
_SHARPNESS = 1.5
_LOYALTY = 0.5  # to the starting weights, in segments
_STEPS, _STEP_SIZE = 150, 0.02


class Trial(NamedTuple):
    """Different translations of one segment."""

    values: Floats  # a row for each, in the order of NAMES
    quality: Floats  # chrF
    importance: float


def tune(knowledge: Knowledge, progress: Callable[[float], None]) -> dict[str, float]:
    """Weights for `Translator`. The work is the same for any bank that is large enough."""
    corpus = knowledge.corpus
    if len(corpus) < SMALLEST_BANK:
        return {}
    starts = np.linspace(0, len(corpus) - _DOCUMENT_SIZE, _DOCUMENTS, dtype=int).tolist()
    translator, trials = Translator(knowledge), dict[int, Trial]()
    defaults = translator.weights
    with _hidden(corpus, [each for start in starts for each in _tried(start)]):
        agreement_of(knowledge)  # or it would know the endings of the segments to be tried
    for done, start in enumerate(starts * _ROUNDS, 1):
        with _hidden(corpus, range(start, start + _DOCUMENT_SIZE)) as document:
            for example, decoded in _decoded(translator, set(document) & set(_tried(start))):
                trials[example] = trial(decoded, corpus.target.text(example), trials.get(example))
        if done % len(starts) == 0 and trials:
            translator.weights = fit(list(trials.values()), translator.weights, defaults)
        progress(done / (len(starts) * _ROUNDS))
    return dict(zip(NAMES, translator.weights.tolist(), strict=True))


def trial(decoded: Decoded, reference: str, earlier: Trial | None = None) -> Trial:
    """Draw derivations and score them, case aside. They join those of an earlier round."""
    segment, numbers = decoded.segment, decoded.table.symbols["number"]
    drawn = [decoded.best(), *(each for draw in _DRAWS for each in decoded.sample(*draw))]
    distinct = {each.values.tobytes(): each for each in drawn}.values()
    texts = ["".join(map(segment.key_of, numbers[each.symbols].tolist())) for each in distinct]
    quality = chrf(statistics(texts, segment.corpus.target.language.fold(reference)))
    values = np.array([each.values for each in distinct])
    if earlier:
        values, quality = np.vstack([earlier.values, values]), np.hstack([earlier.quality, quality])
    return Trial(values, quality.astype(np.float32), len(reference))


def fit(
    trials: Sequence[Trial], weights: Floats, anchor: Floats, loyalty: float = _LOYALTY
) -> Floats:
    """Climb the expected quality with Adam. The result has the anchor's scale."""
    sizes = [len(each.quality) for each in trials]
    starts, owners = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(trials)), sizes)
    values = np.vstack([each.values - each.values.mean(axis=0) for each in trials])
    quality = np.concatenate([each.quality for each in trials])
    importance = np.array([each.importance for each in trials], np.float32)
    importance = (importance / importance.mean())[owners]
    scale = np.abs(values @ anchor).mean()
    speed, energy = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, _STEPS + 1):
        scores = _SHARPNESS * (values @ weights)
        chances = np.exp(scores - np.maximum.reduceat(scores, starts)[owners])
        chances /= np.add.reduceat(chances, starts)[owners]
        gains = quality - np.add.reduceat(chances * quality, starts)[owners]
        slope = (importance * chances * gains) @ values - loyalty * (weights - anchor)
        speed, energy = 0.9 * speed + 0.1 * slope, 0.99 * energy + 0.01 * slope**2
        weights = weights + _STEP_SIZE * speed / (np.sqrt(energy / (1 - 0.99**step)) + 1e-6)
        weights *= (scale + 1e-6) / (np.abs(values @ weights).mean() + 1e-6)
    return weights.astype(np.float32)


@contextmanager
def _hidden(corpus: Corpus, examples: Iterable[int]) -> Iterator[list[int]]:
    view = corpus.view
    document = [
        each for each in examples if not view.hidden[each] and view.standings[each] != Standing.TERM
    ]
    for example in document:
        corpus.hide(example)
    try:
        yield document
    finally:
        for example in document:
            corpus.reveal(example)


def _tried(start: int) -> range:
    """Examples from the middle of a document."""
    middle = range(start + _DOCUMENT_SIZE // 4, start + 3 * _DOCUMENT_SIZE // 4)
    return middle[:: len(middle) // _TAKEN + 1]


def _decoded(translator: Translator, examples: set[int]) -> Iterator[tuple[int, Decoded]]:
    """Hidden examples' sources, less those that the rest holds exactly."""
    for example in sorted(examples):
        evidence = translator.unprepared(translator.knowledge.corpus.source.text(example))
        if 0 < len(evidence.query.tokens) <= _LONGEST and not evidence.matches:
            yield example, evidence.decoded
