"""Each kernel against a slow and obvious twin."""

from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise, product

import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from bkb.rules.fragments import fragment_rules
from bkb.rules.rule import Rule, RuleKind, Word
from bkb.rules.segment import Segment
from bkb.rules.table import pack
from bkb.store.counts import DISCOUNT_UNIT, DISCOUNTS, ORDER, ngrams_in
from bkb.store.vocabulary import BOUNDARY, FIRST_WORD
from bkb.translate.decoding.chrf import chrf, statistics
from bkb.translate.decoding.decoder import Decoded
from bkb.translate.decoding.features import NAMES
from bkb.translate.decoding.language_model import HISTORY, NO_WORD, probability
from bkb.translate.decoding.word_order import order_scores
from bkb.translate.predicting import savings
from bkb.translate.predicting.letters import alphabet_of, ending
from bkb.translate.predicting.savings import Stop, best_stop
from bkb.translate.translator import Translator
from tests.translate.helpers import GAPPED, knowledge_of

WORDS = st.integers(FIRST_WORD, FIRST_WORD + 3)
SOURCES = st.lists(
    st.sampled_from(["Open", "Print", "the", "small", "new", "list", "file", "."]),
    min_size=1,
    max_size=6,
)


@pytest.fixture(scope="module")
def knowledge():
    return knowledge_of([*GAPPED, ("the list Open", "Öffne nun die Liste")])


@given(*[st.text("abc ", min_size=1, max_size=20).filter(str.strip)] * 2)
def test_chrf_is_sacrebleus(draft, reference):
    found = 100 * chrf(statistics([draft], {reference: 1}))[0]
    assert found == pytest.approx(sacrebleu.sentence_chrf(draft, [reference]).score, abs=1e-3)


def kneser_ney(sentences, history, word):
    longest, before = Counter(), defaultdict(set)
    for sentence in sentences:
        text = (BOUNDARY, *sentence, BOUNDARY)
        longest.update(text[max(end - ORDER, 0) : end] for end in range(2, len(text) + 1))
    for ngram in longest:
        for start in range(1, len(ngram)):
            before[ngram[start:]].add(ngram[start - 1])
    counts = longest + Counter({ngram: len(words) for ngram, words in before.items()})
    chance = 1e-5
    for length in range(len(history) + 1):
        context = history[len(history) - length :]
        after = {ngram[-1]: count for ngram, count in counts.items() if ngram[:-1] == context}
        if not after:
            break
        discounts = {each: DISCOUNTS[min(n, 3)] / DISCOUNT_UNIT for each, n in after.items()}
        kept = after.get(word, 0) - discounts.get(word, 0)
        chance = (kept + sum(discounts.values()) * chance) / sum(after.values())
    return chance


@given(
    st.lists(st.lists(WORDS, min_size=1, max_size=6), min_size=1, max_size=8),
    st.lists(WORDS, max_size=HISTORY),
    WORDS,
)
def test_the_language_model_is_kneser_ney(sentences, history, word):
    text = np.array([BOUNDARY, *(each for one in sentences for each in (*one, BOUNDARY))], np.int32)
    padded = np.array([NO_WORD] * (HISTORY - len(history)) + history, np.int32)
    found = probability(ngrams_in(text), padded, word)[0]
    assert found == pytest.approx(kneser_ney(sentences, tuple(history), word))


@given(SOURCES)
def test_fragments_are_the_consistent_phrase_pairs(knowledge, words):
    segment, corpus = Segment(knowledge, " ".join(words)), knowledge.corpus
    keys, possible = segment.query.words.tolist(), set()
    for example in range(len(corpus)):
        source, target = (
            side.view.words[side.places(example)].tolist()
            for side in (corpus.source, corpus.target)
        )
        links = [link[:2] for link in corpus.links(example)]
        spans = (product(range(len(side) + 1), repeat=2) for side in (source, target))
        for (start, end), (low, high) in product(*spans):
            inside = [(start <= i < end, low <= j < high) for i, j in links]
            if (True, True) in inside and all(one == other for one, other in inside):
                possible.add((tuple(source[start:end]), tuple(target[low:high])))
    rules, symbols = fragment_rules(segment)
    found = {
        (
            tuple(keys[rule["start"] : rule["end"]]),
            tuple(symbols["number"][rule["first"] : rule["last"]]),
        )
        for rule in rules[rules["slot_count"] == 0]
    }
    assert found <= possible
    phrases = {tuple(keys[start:end]) for start, end in product(range(len(keys) + 1), repeat=2)}
    assert {source for source, _ in found} == phrases & {source for source, _ in possible}


def orders(words):
    """Every order that straight and inverted joins can make."""
    if len(words) == 1:
        yield words
    for cut in range(1, len(words)):
        for left, right in product(orders(words[:cut]), orders(words[cut:])):
            yield from (left + right, right + left)


@given(st.permutations(["Drucke", "die", "kleine", "Liste"]))
def test_the_decoder_finds_the_order_that_a_full_search_does(knowledge, words):
    segment, table = Segment(knowledge, "a b c d"), knowledge.corpus.ngrams()
    numbers = tuple(map(segment.spell, words))
    rules = [Rule(RuleKind.WORD, at, at + 1, (Word(each, at),)) for at, each in enumerate(numbers)]
    weights = np.array([0.3 * (name in ("fluency", "order_between")) for name in NAMES], np.float32)
    moves = order_scores(segment)

    def score(order):
        text = np.array([NO_WORD] * HISTORY + [BOUNDARY, *order, BOUNDARY], np.int32)
        ends = range(HISTORY, len(text))
        fluency = sum(
            np.log(probability(table, text[at - HISTORY : at], text[at])[0]) for at in ends
        )
        tokens = [0, *(numbers.index(each) + 1 for each in order), len(order) + 1]
        return 0.3 * (fluency + sum(moves[move] for move in pairwise(tokens)))

    best = Decoded(segment, pack(rules), weights).best()
    assert best.values @ weights == pytest.approx(max(map(score, orders(numbers))), abs=1e-3)


@given(SOURCES)
def test_no_drawn_derivation_beats_the_best(knowledge, words):
    decoded = Translator(knowledge).evidence(" ".join(words)).decoded
    weights = decoded.grammar.weights
    scores = [each.values @ weights for each in decoded.sample(20, 2.0)]
    assert max(scores) <= decoded.best().values @ weights + 1e-3


def test_the_word_order_model_gives_chances_and_knows_the_banks_order(knowledge):
    chances = np.exp(order_scores(Segment(knowledge, "Print the small list .")))
    np.fill_diagonal(chances, 0)
    assert chances[:-1].sum(axis=1) == pytest.approx(1, abs=1e-3)
    assert chances[:-1].argmax(axis=1).tolist() == [1, 2, 3, 4, 5, 6]


@given(st.text("listebaü", max_size=6))
def test_a_new_word_goes_on_with_its_likeliest_letter(knowledge, typed):
    alphabet, guides = alphabet_of(knowledge.corpus), {"liste": 2.0, "tabelle": 1.0}
    forced = (ending(alphabet, guides, typed, letter) for letter in "abcdefghiklnoprstußö")
    chances = [each.chances[0] for each in forced if each.text]
    found = ending(alphabet, guides, typed)
    assert sum(chances) <= 1
    assert not found.text or found.chances[0] == pytest.approx(max(chances))


@given(st.lists(st.floats(0.3, 1), max_size=5))
def test_ghost_text_stops_where_the_fewest_keys_are_expected(chances):
    reached = np.cumprod([1, 1, *chances]).tolist()
    last, leaves = len(reached) - 1, -np.diff([*reached, 0])

    def keys(start, end, leaving):
        wrong = savings.WRONG_LETTER * 5 * max(end - leaving, 0)
        landed = end if end <= leaving else start + 1
        return wrong + (start < leaving and 1 + onward(landed, leaving))

    def onward(start, leaving):
        return 0 if start == last else keys(start, best(start), leaving)

    def expected(start, end):
        return sum(leaves[at] * keys(start, end, at) for at in range(start, last + 1))

    @cache
    def best(start):
        return min(range(start + 1, last + 1), key=lambda end: expected(start, end))

    stops = [Stop(chance, 5 * count, True) for count, chance in enumerate(reached[1:], 1)]
    assert expected(0, best_stop(stops, 1) + 1) == pytest.approx(expected(0, best(0)))
