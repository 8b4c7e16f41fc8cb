"""How the translator last translated each word, and where that was a change of mind."""

from typing import NamedTuple

import numpy as np

from bkb.kernels import Floats, Ints, inner
from bkb.search.lexicon import backward, partners
from bkb.search.neighbours import latest_confirmed, recency
from bkb.search.query import Query
from bkb.store.corpus import Corpus, View
from bkb.store.side import UNLINKED
from bkb.store.vocabulary import ABSENT, FIRST_WORD
from bkb.text.tokens import Kind

_LATEST = 500  # confirmations
_SETTLED = 0.5  # the share of a word's other translations that one of them had
_MOSTLY_MEANS = 0.3  # P(source word | target word)


class Choices(NamedTuple):
    """By token."""

    words: Ints  # the target word that it was last linked to, or ABSENT
    recency: Floats
    corrections: Ints  # that word's stem, if it took the place of a settled translation


def latest_choices(corpus: Corpus, query: Query) -> Choices:
    words, corrections = np.full((2, len(query.words)), ABSENT, np.int32)
    choices, view = Choices(words, np.zeros(len(words), np.float32), corrections), corpus.view
    if len(latest := latest_confirmed(corpus, _LATEST)):
        is_alone = np.zeros(len(words), bool)
        _find(view, latest, query.words, choices, is_alone)
        for token in np.flatnonzero(is_alone).tolist():
            if _is_correction(corpus, query.words[token : token + 1], int(words[token])):
                corrections[token] = view.target.stem_of[words[token]]
    return choices


@inner
def is_overruled(corpus: View, source: int, target: int, correction: int) -> bool:
    """Whether a target word is one that a source word's correction has replaced."""
    return bool(
        correction != ABSENT
        and corpus.target.stem_of[target] != correction
        and backward(corpus, source, target) >= _MOSTLY_MEANS
    )


def _is_correction(corpus: Corpus, source: Ints, chosen: int) -> bool:
    view, keys = corpus.view, corpus.target.vocabulary.keys
    found = partners(view, source)
    stems = view.target.stem_of[found.words]
    others = np.flatnonzero(stems != view.target.stem_of[chosen])
    if not len(others):
        return False
    former, rest = int(found.words[others[0]]), 1 - found.shares.sum() + found.shares[others].sum()
    is_settled = found.shares[stems == stems[others[0]]].sum() >= _SETTLED * rest
    is_compound = keys[former] in keys[chosen] or keys[chosen] in keys[former]
    return (
        is_settled and not is_compound and backward(view, int(source[0]), former) >= _MOSTLY_MEANS
    )


@inner
def _find(corpus: View, latest: Ints, words: Ints, choices: Choices, is_alone: np.ndarray) -> None:
    """`is_alone` is set where the two words were linked to nothing else, and mostly are."""
    source, target = corpus.source, corpus.target
    for example in latest:
        for place in range(source.starts[example], source.starts[example + 1] - 1):
            for token, word in enumerate(words):
                if word != source.words[place] or choices.words[token] != ABSENT:
                    continue
                if word >= FIRST_WORD and source.low[place] != UNLINKED:
                    other = target.starts[example] + source.high[place]
                    chosen = choices.words[token] = target.words[other]
                    choices.recency[token] = recency(corpus, example)
                    is_alone[token] = (
                        source.low[place] == source.high[place]
                        and target.low[other] == target.high[other]
                        and source.kind_of[word] == target.kind_of[chosen] == Kind.WORD
                        and backward(corpus, word, chosen) >= _MOSTLY_MEANS
                    )
