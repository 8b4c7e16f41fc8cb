"""Fit the decoder's weights to a bank, by translating some of its own examples without them.

The weights move towards the highest expected chrF over derivations drawn from the chart (minimum
risk training, Smith and Eisner 2006), and are held near the defaults where the evidence is thin.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from bkb.kernels import Floats
from bkb.rules.knowledge import Knowledge
from bkb.rules.templates.agreement import agreement_of
from bkb.store.corpus import Corpus, Standing
from bkb.threads import meanwhile
from bkb.translate.decoding.chrf import chrf, statistics
from bkb.translate.decoding.decoder import Decoded
from bkb.translate.decoding.features import NAMES
from bkb.translate.decoding.word_classes import target_classes
from bkb.translate.decoding.word_order import word_order
from bkb.translate.translator import Translator

SMALLEST_BANK = 2000  # pairs; a smaller one is served better by the defaults

_DOCUMENTS, _TAKEN = 12, 24  # and segments of each
_NEIGHBOURS, LARGEST_DOCUMENT = 200, 2000  # pairs
_ROUNDS = 2
_LONGEST = 40  # tokens
_DRAWS = ((40, 0.7), (40, 1.6))  # how many derivations, at which temperature
_SHARPNESS = 1.5
_LOYALTY = 1.5  # to the starting weights, in segments
_STEPS, _STEP_SIZE = 150, 0.03
_SPEED_KEPT, _ENERGY_KEPT, _LEAST_SLOPE = 0.9, 0.99, 1e-6  # Adam's betas and epsilon
_LEAST_VARIANCE = 1e-6
_TRUST = 0.5  # how much of the way to the fitted weights is gone


class Trial(NamedTuple):
    """Different translations of one segment."""

    values: Floats  # a row for each, in the order of NAMES
    quality: Floats  # chrF
    importance: float


def tune(
    knowledge: Knowledge,
    progress: Callable[[float], None],
    file_of: Callable[[int], Collection[int]] = lambda _: (),
) -> dict[str, float]:
    """What `Translator` is to add to its default weights. The work is the same for any bank.

    `file_of` gives the ids of the examples that come from the same file as one.
    """
    corpus = knowledge.corpus
    if len(corpus) < SMALLEST_BANK:
        return {}
    middles = np.linspace(_NEIGHBOURS, len(corpus) - _NEIGHBOURS, _DOCUMENTS, dtype=int).tolist()
    documents = [_document(corpus, middle, file_of) for middle in middles]
    tried = [each for document in documents for each in _tried(document)]
    # Otherwise these models would know the very segments that are tried.
    with _hidden(corpus, tried), meanwhile(lambda: knowledge.fitted(word_order)):
        agreement_of(knowledge)
    with _hidden(corpus, {each for document in documents for each in document}):
        knowledge.habit(target_classes)
    translator, trials = Translator(knowledge), dict[int, Trial]()
    defaults = translator.weights
    for done, document in enumerate(documents * _ROUNDS, 1):
        with _hidden(corpus, document) as hidden:
            for example, decoded in _decoded(translator, set(hidden) & set(_tried(document))):
                trials[example] = trial(decoded, corpus.target.text(example), trials.get(example))
        if done % len(documents) == 0 and trials:
            translator.weights = fit(list(trials.values()), translator.weights, defaults)
        progress(done / (len(documents) * _ROUNDS))
    return dict(zip(NAMES, (translator.weights - defaults).tolist(), strict=True))


def trial(decoded: Decoded, reference: str, earlier: Trial | None = None) -> Trial:
    """Draw derivations and score them, case aside. They join those of an earlier round."""
    segment = decoded.segment
    drawn = [decoded.best(), *(each for draw in _DRAWS for each in decoded.sample(*draw))]
    distinct = {each.values.tobytes(): each for each in drawn}.values()
    texts = [decoded.spelling(each) for each in distinct]
    quality = chrf(statistics(texts, {segment.corpus.target.language.fold(reference): 1}))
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
    covariance = values.T @ values / len(values) + _LEAST_VARIANCE * np.eye(len(weights))
    variance = anchor @ covariance @ anchor
    start = weights
    speed, energy = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, _STEPS + 1):
        scores = _SHARPNESS * (values @ weights)
        chances = np.exp(scores - np.maximum.reduceat(scores, starts)[owners])
        chances /= np.add.reduceat(chances, starts)[owners]
        gains = quality - np.add.reduceat(chances * quality, starts)[owners]
        slope = (importance * chances * gains) @ values - loyalty * (weights - anchor)
        # Merely sharpening the scores would raise the expectation, and change no translation.
        slope -= (slope @ weights) * (covariance @ weights) / variance
        speed = _SPEED_KEPT * speed + (1 - _SPEED_KEPT) * slope
        energy = _ENERGY_KEPT * energy + (1 - _ENERGY_KEPT) * slope**2
        usual_slope = np.sqrt(energy / (1 - _ENERGY_KEPT**step)) + _LEAST_SLOPE
        stride = _STEP_SIZE * (1 - step / _STEPS) / usual_slope
        weights = (weights + stride * speed).astype(np.float32)
        weights *= np.sqrt(variance / (weights @ covariance @ weights))
    # The trials know only the translations that their charts held, so go only part of the way.
    return start + _TRUST * (weights - start)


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


def _document(corpus: Corpus, example: int, file_of: Callable[[int], Collection[int]]) -> list[int]:
    """The example's file; or its neighbours, if that file is a whole memory."""
    ids = file_of(int(corpus.ids[example]))
    if _TAKEN <= len(ids) <= min(LARGEST_DOCUMENT, len(corpus) // _DOCUMENTS):
        return list(np.flatnonzero(np.isin(corpus.ids, list(ids))).tolist())
    return list(range(example - _NEIGHBOURS // 2, example + _NEIGHBOURS // 2))


def _tried(document: list[int]) -> list[int]:
    """Examples from its middle, which have the least in common with those around it."""
    middle = document[len(document) // 4 : 3 * len(document) // 4]
    return middle[:: len(middle) // _TAKEN + 1]


def _decoded(translator: Translator, examples: set[int]) -> Iterator[tuple[int, Decoded]]:
    """Hidden examples' sources, less those that the rest holds exactly."""
    for example in sorted(examples):
        evidence = translator.evidence(translator.knowledge.corpus.source.text(example))
        if 0 < len(evidence.query.tokens) <= _LONGEST and not evidence.matches:
            yield example, evidence.decoded
