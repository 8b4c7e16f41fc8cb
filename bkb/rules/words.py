"""Rules for single tokens, which make sure that every segment has a translation."""

from collections.abc import Iterator
from math import log

import numpy as np

from bkb.rules.rule import Feature, Rule, RuleKind, Word
from bkb.rules.segment import Segment
from bkb.search.lexicon import backward, forward, partners
from bkb.store.corpus import linked_count
from bkb.store.vocabulary import ABSENT, BOUNDARY
from bkb.text.tokens import Kind

_RARE = 12  # links; a commoner word has fragments enough of its own
_MOST_PARTNERS = 5
_OFTEN_UNLINKED = 0.25
_LEAST_BACKWARD = 0.01
_PLAIN_COPIED, _NAME_COPIED = 0.02, 0.3


def copy_rules(segment: Segment) -> Iterator[Rule]:
    """Each token as it stands. Only a word or a sign pays for that, a well-known one the most."""
    view, words = segment.corpus.view, segment.query.words.tolist()
    for index, (token, copy) in enumerate(
        zip(segment.tokens, segment.copies.tolist(), strict=True)
    ):
        chance = 1.0
        if not token.kind.is_placeable:
            copied, seen = linked_count(view, words[index], copy), segment.link_counts[index]
            chance = (copied + _copy_prior(token.text, index)) / (seen + 1)
        features = {Feature.FORWARD: log(chance)}
        yield Rule(RuleKind.COPY, index, index + 1, (Word(copy, index),), (), features)


def word_rules(segment: Segment) -> Iterator[Rule]:
    """For a rare word, whatever any of its inflections was linked to; for some words, nothing."""
    view = segment.corpus.view
    for index, word in enumerate(segment.query.words.tolist()):
        if segment.tokens[index].kind.is_placeable:
            continue
        if segment.link_counts[index] < _RARE:
            yield from _through_stem(segment, index)
        elif (unlinked := forward(view, word, BOUNDARY)) > _OFTEN_UNLINKED:
            features = {Feature.FORWARD: log(unlinked), Feature.UNLINKED: 1.0}
            yield Rule(RuleKind.WORD, index, index + 1, (), (), features)


def _through_stem(segment: Segment, index: int) -> Iterator[Rule]:
    view, stem = segment.corpus.view, segment.query.stems[index]
    if stem == ABSENT or segment.tokens[index].kind is not Kind.WORD:
        return
    inflections = segment.corpus.source.vocabulary.words_with_stem(stem)
    found = partners(view, inflections)
    columns = (column[:_MOST_PARTNERS].tolist() for column in found[:3])
    for word, share, place in zip(*columns, strict=True):
        back = sum(backward(view, inflection, word) for inflection in inflections.tolist())
        features = {
            Feature.FORWARD: log(min(share, 1)),
            Feature.BACKWARD: log(np.clip(back, _LEAST_BACKWARD, 1)),
            Feature.RARITY: min(1 / (share * found.occurrences), 1),
        }
        example = int(view.target.owners[place])
        yield Rule(
            RuleKind.WORD, index, index + 1, (Word(word, index, place),), (example,), features
        )


def _copy_prior(text: str, index: int) -> float:
    """Names and identifiers are copied more readily than plain words."""
    plain = text.isalpha() and (text.islower() or (index == 0 and text.istitle()))
    return _PLAIN_COPIED if plain else _NAME_COPIED
