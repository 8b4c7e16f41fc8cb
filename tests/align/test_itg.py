from functools import cache
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bkb.align.itg import MAX_WORDS, Couple, biparse, crosses, find_couples
from bkb.align.itg_chart import INVERSION_COST
from bkb.align.itg_singletons import attach_singletons
from bkb.align.links import Link
from bkb.errors import BkbError
from tests.structure.figures import linked_pair


def possible_links(matrix):
    return [Link(*cell, chance) for cell, chance in np.ndenumerate(matrix)]


def parse_order(order, known=()):
    links = [Link(source, target) for source, target in enumerate(order)]
    return biparse(find_couples(links), (len(order), len(order)), known)


def written(bracket, words):
    """One side's bracketing, as Wu writes it."""
    parts, start = [], bracket.source.start
    for child in bracket.children:
        parts += [*words[start : child.source.start], written(child, words)]
        start = child.source.stop
    text = " ".join([*parts, *words[start : bracket.source.stop]])
    return ("<{}>" if bracket.inverted else "[{}]").format(text) if bracket.children else text


def exhaustive_gain(couples, lengths, known):
    """Wu's own recursion, over every pair of spans."""
    gains = {(couple.source, couple.target): couple.gain for couple in couples}

    @cache
    def best(s, t, u, v):
        if any(crosses(range(s, t), span) for span in known):
            return -np.inf
        if s == t or u == v:
            return 0
        options = [
            gains.get((range(s, t), range(u, v)), 0),
            best(s, t, u + 1, v),
            best(s, t, u, v - 1),
        ]
        for split in range(s + 1, t):
            for cut in range(u, v + 1):
                options.append(best(s, split, u, cut) + best(split, t, cut, v))
                options.append(best(s, split, cut, v) + best(split, t, u, cut) - INVERSION_COST)
        return max(options)

    return best(0, lengths[0], 0, lengths[1])


def gain_of(parsed):
    brackets = parsed.root.walk() if parsed.root else []
    inversions = sum(len(bracket.children) - 1 for bracket in brackets if bracket.inverted)
    return sum(couple.gain for couple in parsed.couples) - inversions * INVERSION_COST


@st.composite
def posteriors(draw):
    shape = draw(st.integers(1, 6)), draw(st.integers(1, 6))
    return np.random.default_rng(draw(st.integers(0, 10**6))).random(shape) ** 4


@given(posteriors(), st.integers(0, 4), st.integers(0, 3))
def test_the_parse_is_that_of_an_exhaustive_search(matrix, start, width):
    couples = find_couples(possible_links(matrix))
    known = [range(start, start + width)] if start + width <= len(matrix) else []
    parsed = biparse(couples, matrix.shape, known, beam=matrix.size**2)
    assert gain_of(parsed) == pytest.approx(exhaustive_gain(couples, matrix.shape, known), abs=1e-4)


def test_pruning_seldom_loses_the_best_parse():
    found = []
    random = np.random.default_rng(1)
    for noise in random.random((40, 7, 7)) ** 12:
        matrix = np.maximum(0.9 * random.permutation(np.eye(7)), 0.5 * noise)
        couples = find_couples(possible_links(matrix))
        best = exhaustive_gain(couples, matrix.shape, [])
        found.append(gain_of(biparse(couples, matrix.shape)) > best - 1e-4)
    assert sum(found) >= 0.9 * len(found)


def test_only_the_inside_out_orders_of_four_words_are_impossible():
    impossible = [order for order in permutations(range(4)) if len(parse_order(order).couples) < 4]
    assert impossible == [(1, 3, 0, 2), (2, 0, 3, 1)]


@pytest.mark.parametrize(("length", "possible"), [(5, 90), (6, 394)])
def test_wu_counted_the_same_orders(length, possible):
    parses = map(parse_order, permutations(range(length)))
    assert sum(len(parsed.couples) == length for parsed in parses) == possible


def bracketed(*pair):
    languages, source, target, links, _ = linked_pair(*pair)
    root = biparse(find_couples(links), (len(source), len(target))).root
    return attach_singletons(root, source, target, languages), [token.text for token in source]


def test_a_prepositional_phrase_is_inverted_and_english_singletons_lean_right():
    english = "The Authority will be accountable to the Financial Secretary."
    whole, words = bracketed(
        "zh", english, "当局 将 向 财政 司 负责。", "1-0 2-1 4-5 5-2 7-3 8-4 9-6"
    )
    assert written(whole, words) == (
        "[[The Authority] will <[be accountable] [to [the Financial] Secretary]> .]"
    )


def test_japanese_singletons_lean_left():
    whole, _ = bracketed("ja", "cats sleep", "猫が寝る", "0-0 1-2")
    assert [child.target for child in whole.children] == [range(2), range(2, 3)]


def test_lexicon_entries_segment_chinese_as_the_translation_requires():
    chinese, english = "研究生命", ["study", "life"]
    lexicon = [
        ("study", "研究", 0.6),
        ("study", "研究生", 0.7),
        ("life", "生命", 0.6),
        ("life", "命", 0.3),
    ]
    couples = [
        Couple(
            range(at := english.index(word), at + 1),
            range(to := chinese.index(entry), to + len(entry)),
            chance,
        )
        for word, entry, chance in lexicon
    ]
    chosen = biparse(couples, (2, 4)).couples
    assert [chinese[each.target.start : each.target.stop] for each in chosen] == ["研究", "生命"]


def test_neighbours_linked_to_one_word_make_one_couple():
    parsed = biparse(find_couples([Link(0, 0, 0.9), Link(0, 1, 0.8), Link(1, 2)]), (2, 3))
    assert [couple.target for couple in parsed.couples] == [range(2), range(2, 3)]


def test_a_known_parse_is_kept_and_overrules_a_link():
    assert written(parse_order([0, 1, 2], [range(1, 3)]).root, "abc") == "[a [b c]]"
    assert len(parse_order([1, 0, 2], [range(1, 3)]).couples) == 2


def test_few_and_doubtful_couples_mean_little_parallelism():
    assert parse_order([0, 2, 1]).parallelism == 1
    assert biparse(find_couples([Link(0, 3, 0.4)]), (4, 4)).parallelism == pytest.approx(0.1)
    assert biparse([], (0, 3)).parallelism == biparse([], (3, 0)).parallelism == 0


def test_an_endless_pair_is_refused():
    with pytest.raises(BkbError, match="too long"):
        biparse([], (MAX_WORDS + 1, 3))
