"""The arrays and counts of a corpus, against plain lists and counters."""

from collections import Counter
from functools import reduce

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bkb.store import counts
from bkb.store.corpus import Corpus, linked_count
from bkb.store.suffixes import LONGEST_PHRASE
from bkb.store.vocabulary import BOUNDARY
from bkb.text.tokens import tokenize
from tests.search.helpers import LANGUAGES, corpus_of, sentences

WORDS = ["p", "q", "r"]
BITS = [
    *("Open", "it", "'s", "ファイルを開く", "3", ".5", "%s", "%", "{ $a }", "{", "}", "www.a.b"),
    *('<a href="b c">', "<", ">", ".", " ", "  ", "\u00a0", "\n", "\u2028", "😀"),
]
PAIRS = st.lists(st.tuples(sentences(WORDS), sentences(WORDS)), min_size=3, max_size=15)
BUILT, HIDDEN = st.integers(0, 15), st.sets(st.integers(0, 2))


def numbers(side, text):
    return [side.vocabulary.keys.find(word) for word in text.split()]


@given(st.lists(st.lists(st.sampled_from(BITS)).map("".join), max_size=8), BUILT)
def test_texts_and_tokens_come_back_exactly_from_saved_arrays(texts, built):
    saved = corpus_of([(text, text) for text in texts], built=built).arrays()
    corpus = Corpus(LANGUAGES, {name: array.copy() for name, array in saved.items()})
    for side in corpus.source, corpus.target:
        for number, text in enumerate(texts):
            assert (side.text(number), side.tokens(number)) == (text, tokenize(text, side.language))


@given(PAIRS, BUILT, sentences(WORDS, 3), st.booleans(), st.booleans())
def test_the_suffix_array_finds_what_a_scan_finds(pairs, built, text, is_first, is_last):
    side = corpus_of([("p q r", "p"), *pairs], built=built).source
    phrase = [BOUNDARY] * is_first + numbers(side, text) + [BOUNDARY] * is_last
    words = side.view.words.tolist()
    expected = [at for at in range(len(words)) if words[at : at + len(phrase)] == phrase]
    assert sorted(side.occurrences(np.array(phrase, np.int32))) == expected


def test_a_phrase_longer_than_the_sorted_depth_is_still_compared_whole():
    texts = ["p " * LONGEST_PHRASE + last for last in "qrq"]
    side = corpus_of([(text, "p") for text in texts], built=1).source
    places = side.occurrences(np.array(numbers(side, texts[0]), np.int32))
    assert sorted(side.view.owners[places]) == [0, 2]


def kneser_ney_counts(texts):
    """Occurrences of the longest n-gram at each word, and distinct left neighbours of the rest."""
    found = Counter()
    for words in ((BOUNDARY, *text, BOUNDARY) for text in texts):
        found.update(words[max(end - counts.ORDER, 0) : end] for end in range(2, len(words) + 1))
    for length in range(counts.ORDER, 1, -1):
        found.update([ngram[1:] for ngram in found if len(ngram) == length])
    return found


@given(PAIRS, BUILT, HIDDEN)
def test_ngram_counts_follow_examples_that_come_and_go(pairs, built, hidden):
    corpus = corpus_of(pairs, built=built)
    for number in range(3):
        corpus.hide(number)
    for number in {0, 1, 2} - hidden:
        corpus.reveal(number)
    texts = [numbers(corpus.target, target) for _, target in pairs]
    expected = kneser_ney_counts(text for at, text in enumerate(texts) if at not in hidden)
    table = corpus.ngrams()

    def row(ngram):
        return table[
            counts.row_of(table, reduce(counts.extended, ngram[::-1], counts.EMPTY_PHRASE))
        ]

    for ngram in kneser_ney_counts(texts):
        siblings = [count for other, count in expected.items() if other[:-1] == ngram[:-1]]
        assert row(ngram)[counts.COUNT] == expected[ngram]
        assert row(ngram[:-1])[counts.FOLLOWERS] == sum(siblings)
        assert row(ngram[:-1])[counts.RESERVED] == sum(map(counts.discount, siblings))


@given(PAIRS, BUILT, HIDDEN)
def test_link_counts_are_those_of_the_examples_shown(pairs, built, hidden):
    links = [[(0, len(target.split()) - 1)] for _, target in pairs]
    corpus, expected = corpus_of(pairs, links, built), Counter()
    for number, (source, target) in enumerate(pairs):
        (first, *others), (*early, last) = map(
            numbers, (corpus.source, corpus.target), (source, target)
        )
        unlinked = [(word, BOUNDARY) for word in others] + [(BOUNDARY, word) for word in early]
        for one, other in [(first, last), *unlinked]:
            for key in (one, other), (one, counts.ANY), (counts.ANY, other):
                expected[key] += number not in hidden
    for number in hidden:
        corpus.hide(number)
    for (one, other), count in expected.items():
        assert linked_count(corpus.view, one, other) == count
        assert linked_count(corpus.reversed().view, other, one) == count
