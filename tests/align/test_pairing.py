import math
import random
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bkb.align.pairing import Sentence, pair_sentences, search
from bkb.align.pairing.band import band_around
from bkb.formats.prose_blocks import Opening
from bkb.text.languages import parse_pair

EN_DE = parse_pair("en", "de")


def paired(source, target, lexicon=None):
    sides = (
        [Sentence(*s) if isinstance(s, tuple) else Sentence(s) for s in x] for x in (source, target)
    )
    return [(list(a), list(b)) for a, b in pair_sentences(*sides, EN_DE, lexicon)]


def invented(count):
    """A text and its word-for-word translation, which share no word."""
    chance = random.Random(1)
    spellings = [
        ["".join(chance.choices(letters, k=5)) for letters in ("abcdefg", "tuvwxyz")]
        for _ in range(300)
    ]
    sentences = [chance.choices(spellings, k=chance.randint(3, 20)) for _ in range(count)]
    return ([" ".join(word[side] for word in words) for words in sentences] for side in (0, 1))


def test_joins_sentences_that_were_translated_as_one():
    source = ["Anna came in 1990.", "She stayed in Bern.", "Nobody knows why Otto left Zermatt."]
    target = ["Anna kam 1990 und blieb in Bern.", "Niemand weiß, warum Otto Zermatt verließ."]
    assert paired(source, target) == [([0, 1], [0]), ([2], [1])]


def test_never_joins_two_blocks():
    source = [("Anna in 1990", Opening.HEADING), ("She stayed in Bern.", Opening.PARAGRAPH)]
    assert paired(source, [("Anna blieb 1990 in Bern.", Opening.PARAGRAPH)]) == [([1], [0])]


def test_a_lexicon_decides_where_nothing_else_can():
    source = [("Dogs bark loudly", Opening.ITEM), ("Cats sleep often", Opening.ITEM)]
    target = [("Katzen schlafen oft", Opening.ITEM)]
    words = {"cats": {"katzen": 0.9}, "sleep": {"schlafen": 0.9}, "often": {"oft": 0.9}}
    assert paired(source, target) == [([0], [0])]
    assert paired(source, target, lambda key: words.get(key, {})) == [([1], [0])]


def test_learns_words_from_the_texts_and_leaves_a_missing_part_out():
    source, target = invented(300)
    expected = [([n], [n if n < 100 else n - 30]) for n in [*range(100), *range(130, 300)]]
    assert paired(source, target[:100] + target[130:]) == expected


def test_finds_a_chapter_far_from_the_diagonal():
    source, target = ([f"{s} {n}" for n, s in enumerate(side)] for side in invented(700))
    assert paired(source, target[600:]) == [([600 + n], [n]) for n in range(100)]


@given(*[st.lists(st.sampled_from(["", "A b.", "1", "Word " * 100, "语言"]), max_size=8)] * 2)
def test_beads_are_in_order_and_in_range(source, target):
    beads = paired(source, target)
    for side, sentences in enumerate([source, target]):
        numbers = [number for bead in beads for number in bead[side]]
        assert numbers == sorted(set(numbers) & set(range(len(sentences))))


def test_the_band_grows_linearly():
    small, large = (band_around([], (size, 2 * size), 10).starts[-1] for size in (1000, 10_000))
    assert large < 11 * small


def side_of(sentences):
    """Each word is a clue to itself."""
    starts = np.cumsum([0, *map(len, sentences)])
    words = np.array([word for sentence in sentences for word in sorted(sentence)], np.int64)
    openings = np.zeros(len(sentences), np.int64)
    return search.Side(
        openings, starts * 20.0, starts * -1.0, starts, words, starts, words, words + 4.0
    )


def slow_score(source, target):
    total = 0
    for ours, theirs in (source, target), (target, source):
        among = math.log(sum(map(len, theirs)) + 1)
        for word in (word for sentence in ours for word in sentence):
            total += -1 + (
                max(word + 4 - among, 0) if any(word in other for other in theirs) else 0
            )
    lengths = (20.0 * sum(map(len, side)) for side in (source, target))
    return total / 2 + search._length_score(*lengths)


@given(*[st.lists(st.sets(st.integers(0, 6), max_size=4), min_size=1, max_size=5)] * 2)
def test_the_search_finds_what_trying_every_path_would(source, target):
    sizes = [(1, 1), (1, 2), (2, 1)]

    @cache
    def best_rest(row, column):
        left = len(source) - row + len(target) - column
        options = [left * search.GAP_STEP]
        for i in range(row, len(source)):
            for j in range(column, len(target)):
                options += [
                    step_score(row, column, (i, i + a, j, j + b)) + best_rest(i + a, j + b)
                    for a, b in sizes
                    if i + a <= len(source) and j + b <= len(target)
                ]
        return max(options)

    def step_score(row, column, bead):
        top, bottom, left, right = bead
        skipped = top - row + left - column
        gap = skipped * search.GAP_STEP + (search.GAP_START if skipped else 0)
        return gap + slow_score(source[top:bottom], target[left:right])

    shapes = search.Shapes(*np.array(sizes, np.int64).T.copy(), np.zeros(len(sizes)))
    band = band_around([], (len(source), len(target)), 10)
    row = column = total = 0
    for bead in search.best_path(side_of(source), side_of(target), band, shapes):
        total += step_score(row, column, bead)
        row, column = bead[1], bead[3]
    total += (len(source) - row + len(target) - column) * search.GAP_STEP
    assert total == pytest.approx(best_rest(0, 0))
