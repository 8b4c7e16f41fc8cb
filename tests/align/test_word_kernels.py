"""The aligner's kernels beside slow and obvious twins."""

from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bkb.align import table
from bkb.align.counts import CERTAIN, count_pair, empty_counts, most_entries
from bkb.align.dice import first_guess
from bkb.align.forms import Pair, describe, likeness
from bkb.align.grids import Side
from bkb.align.hmm import Chain, posteriors
from bkb.text.languages import parse_language, parse_pair

ENGLISH = parse_language("en")
SEEDS = st.integers(0, 10**6).map(np.random.default_rng)


def forms(*words):
    return describe(words, range(len(words)), ENGLISH)


def posteriors_by_every_path(chain):
    words, places = chain.fits.shape
    weights, total = np.zeros((words, places)), 0
    for path in product([None, *range(1, places - 1)], repeat=words):
        linked = [(word, place) for word, place in enumerate(path) if place]
        stops = [0, *(place for _, place in linked), places - 1]
        weight = np.prod([chain.jumps[jump] for jump in pairwise(stops)])
        for word, place in enumerate(path):
            weight *= chain.fits[word, place] if place else chain.alone[word]
        total += weight
        for cell in linked:
            weights[cell] += weight
    return weights / total


@given(SEEDS, st.integers(1, 4), st.integers(1, 3))
def test_forward_backward_sums_over_every_path(random, words, partners):
    shapes = (words, partners + 2), words, (partners + 2, partners + 2)
    chain = Chain(*(random.uniform(0.1, 1, shape).astype(np.float32) for shape in shapes))
    chain.fits[:, [0, -1]] = 0
    assert posteriors(chain) == pytest.approx(posteriors_by_every_path(chain), abs=0.01)


def guess_by_dice(sources, targets):
    ours, theirs = (Counter(np.concatenate(side)) for side in (sources, targets))
    pairs = list(zip(sources, targets, strict=True))
    together = Counter(couple for pair in pairs for couple in product(*pair))

    def dice(one, other):
        both = min(together[one, other], ours[one], theirs[other])
        return 2 * both / (ours[one] + theirs[other] + 1)

    for source, target in pairs:
        places = [(np.arange(len(side)) + 0.5) / len(side) for side in (source, target)]
        scores = np.array([[dice(one, other) for other in target] for one in source])
        scores = (scores / (1 + abs(np.subtract.outer(*places)))) ** 3
        yield from (scores / np.sqrt(np.outer(scores.sum(axis=1), scores.sum(axis=0)))).ravel()


@given(SEEDS)
def test_the_first_guess_follows_the_dice_coefficients(random):
    texts = [[random.integers(0, 6, random.integers(1, 5)) for _ in range(6)] for _ in range(2)]
    sides = (
        Side(
            np.concatenate(side).astype(np.int32),
            np.cumsum([0, *map(len, side)], dtype=np.int32),
            forms(*"abcdef"),
        )
        for side in texts
    )
    expected = list(guess_by_dice(*texts))
    cells = first_guess(*sides, table.empty_table(0), parse_pair("en", "de")).grids.cells
    assert cells / CERTAIN == pytest.approx(expected, abs=0.06)


@pytest.mark.parametrize(
    ("one", "other"),
    [("computer", "komputer"), ("night", "nacht"), ("file", "file"), ("dog", "anjing")],
)
def test_likeness_is_the_dice_coefficient_of_letter_pairs(one, other):
    ours, theirs = (set(pairwise(f" {word} ")) for word in (one, other))
    expected = 2 * len(ours & theirs) / (len(ours) + len(theirs))
    assert likeness(Pair(forms(one), forms(other)), 0, 0) == pytest.approx(expected, abs=0.1)


@given(st.lists(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 99))), min_size=3, max_size=3))
def test_merged_tables_count_like_a_dictionary(changes):
    expected = Counter()

    def changed(before, amounts):
        after = table.rebuilt(before, len(amounts))
        for number, amount in amounts:
            table.add(after, table.key_of(0, number, 0), amount)
            expected[number] += amount
        return after

    before = changed(table.empty_table(0), changes[0])
    merged = table.merged(before, [changed(before, each) for each in changes[1:]])
    for number in range(12):
        assert table.count_of(merged, table.key_of(0, number, 0)) == expected[number]


@given(SEEDS)
def test_a_pair_can_be_taken_out_of_the_counts_exactly(random):
    pair = Pair(forms("one", "two", "three"), forms("satu", "dua"))
    grid = random.integers(1, CERTAIN, (3, 2), np.uint8)
    counts = empty_counts()._replace(words=table.empty_table(most_entries(6, 5)))
    count_pair(counts, pair, grid, 1)
    assert counts.total[0] == grid.sum()
    count_pair(counts, pair, grid, -1)
    assert not any(array.any() for array in (counts.words.values, counts.jumps, counts.total))
