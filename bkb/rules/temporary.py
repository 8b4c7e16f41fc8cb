"""A model's translations of a segment as temporary examples: with word links, and never stored."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from bkb.kernels import Floats, Ints
from bkb.machine.hypothesis import BEAM, Hypotheses, Hypothesis
from bkb.rules.knowledge import Knowledge
from bkb.rules.rule import NOWHERE, Word
from bkb.text.tokens import Kind, Token, keeps_its_order

_BEAM_VOTES = (4, 2)  # for the best translation and the second; any other has one
_FULL_ATTENTION = 0.5  # the rest of a model's attention usually goes to the end of the sentence
_LEAST_LINK = 0.55  # of 2: the model's attention, and the chance by the bank's own links


class TemporaryExample(NamedTuple):
    words: tuple[Word, ...]
    share: float  # of all the votes
    is_searched: bool  # and not merely drawn at random


def temporary_examples(
    knowledge: Knowledge,
    source: Sequence[Token],
    hypotheses: Hypotheses,
    copies: Ints,
    spell: Callable[[str], int],
) -> list[TemporaryExample]:
    """Distinct ones, the best first. Each has all the source's placeables, and no others."""
    votes = [*_BEAM_VOTES, *[1] * len(hypotheses)][: len(hypotheses)]
    found: dict[tuple[str, ...], TemporaryExample] = {}
    for rank, hypothesis in enumerate(hypotheses):
        texts = tuple(token.text for token in hypothesis.tokens)
        if texts not in found:
            linked = _linked(knowledge, source, hypothesis)
            words = tuple(
                Word(int(copies[token]) if text is None else spell(text), token)
                for text, token in linked
            )
            found[texts] = TemporaryExample(words, 0.0, rank < BEAM)
        found[texts] = found[texts]._replace(share=found[texts].share + votes[rank] / sum(votes))
    return list(found.values())


def _linked(
    knowledge: Knowledge, source: Sequence[Token], hypothesis: Hypothesis
) -> list[tuple[str | None, int]]:
    """Each word of the target (None for a placeable), with the token that it translates best."""
    target, attention = hypothesis.tokens, hypothesis.attention
    scores = attention / np.maximum(attention.sum(axis=0), _FULL_ATTENTION)
    scores += knowledge.link_scores(source, target)
    carried = _carried(source, target, scores)
    is_word = [np.array([each.kind is Kind.WORD for each in side]) for side in (source, target)]
    scores[np.not_equal.outer(*is_word)] /= 2
    scores[[token.kind.is_placeable for token in source]] = 0
    best = np.where(scores.max(axis=0) >= _LEAST_LINK, scores.argmax(axis=0), NOWHERE).tolist()
    words: list[tuple[str | None, int]] = [
        (None, carried[at]) if at in carried else (token.text, best[at])
        for at, token in enumerate(target)
        if at in carried or not token.kind.is_placeable
    ]
    for index, token in enumerate(source):
        if index not in carried.values() and _was_lost(token, hypothesis.attention[index]):
            words.insert(_place_for(source, index, words), (None, index))
    return words


def _carried(source: Sequence[Token], target: Sequence[Token], scores: Floats) -> dict[int, int]:
    """The source's placeable behind each of the target's. A number may be written another way."""
    carried: dict[int, int] = {}
    for at, token in enumerate(target):
        if token.kind.is_placeable:
            free = [
                index
                for index, other in enumerate(source)
                if _bare(other) == _bare(token) and index not in carried.values()
            ]
            if free:
                is_ordered = keeps_its_order(token)
                carried[at] = free[0 if is_ordered else int(scores[free, at].argmax())]
    return carried


def _bare(token: Token) -> str:
    return "".join(filter(str.isdigit, token.text)) if token.kind is Kind.NUMBER else token.text


def _was_lost(token: Token, attention: Floats) -> bool:
    """A sign that got no attention at all is one that the model could not read."""
    return token.kind.is_placeable or (token.kind is Kind.SIGN and not attention.any())


def _place_for(source: Sequence[Token], lost: int, words: list[tuple[str | None, int]]) -> int:
    """Where the fewest words stand on the other side of a token than they do in the source."""
    sides = np.array([0 if token == NOWHERE else np.sign(token - lost) for _, token in words])
    crossings = np.concatenate([[0], np.cumsum(sides)])
    places = np.flatnonzero(crossings == crossings.min())
    return int(places[0 if source[lost].kind is Kind.CLOSING_TAG else -1])
