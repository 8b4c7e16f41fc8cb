import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from bkb.search.fuzzy import exact_matches, fuzzy_matches
from bkb.search.query import Context, Query
from bkb.store.corpus import Standing
from bkb.store.side import SKETCH_BITS
from tests.search.helpers import corpus_of, sentences

# The first example numbers these in order, so that every 64th word has the same bit in a sketch.
ALL_WORDS = [f"w{number}" for number in range(2 * SKETCH_BITS + 3)]
WORDS = [word for number, word in enumerate(ALL_WORDS) if number % SKETCH_BITS < 3]


def scan(sources, hidden, query, minimum, limit):
    found = []
    for number, source in enumerate(sources):
        one, other = source.split(), query.split()
        longer = max(len(one), len(other))
        score = 100 * (longer - Levenshtein.distance(one, other)) / longer
        if score >= minimum and number not in hidden:
            found.append((number, score))
    return sorted(found, key=lambda each: each[::-1], reverse=True)[:limit]


def search(corpus, text, minimum=50, limit=5):
    return fuzzy_matches(corpus, Query(corpus.source, text), minimum, limit)


@given(
    sources=st.lists(sentences(WORDS), min_size=10, max_size=40),
    built=st.integers(0, 40),
    hidden=st.sets(st.integers(0, 9), max_size=3),
    queries=st.lists(sentences([*WORDS, "new"]), min_size=5, max_size=5),
    minimum=st.sampled_from([1, 30, 50, 75, 100]),
    limit=st.sampled_from([1, 3, 100]),
)
def test_the_index_finds_what_a_scan_finds(sources, built, hidden, queries, minimum, limit):
    sources = [" ".join(ALL_WORDS), *sources]
    corpus = corpus_of([(source, "x") for source in sources], built=built)
    for number in hidden:
        corpus.hide(number)
    for query in queries:
        assert search(corpus, query, minimum, limit) == scan(sources, hidden, query, minimum, limit)


@pytest.mark.parametrize(
    ("query", "score"),
    [
        ("Print <b>2</b> pages.", 100),
        ("print <b>2</b> pages.", 99),
        ("Print <b>3</b> pages.", 99),
        ("Print <b>2</b> pages!", 99),
        ("Print 2 pages.", 99),
        ("PRINT 3 pages", 96),
        ("Print <b>2</b> more pages.", 75),
    ],
)
def test_what_is_not_a_word_edit_costs_a_point(query, score):
    assert search(corpus_of([("Print <b>2</b> pages.", "x")]), query) == [(0, score)]


def test_a_penalty_comes_off_the_score_and_terms_are_no_matches():
    corpus = corpus_of(
        [("Open", "a"), ("Open", "b", Standing.IMPORTED, "", 5), ("Open", "c", Standing.TERM)]
    )
    assert search(corpus, "Open") == [(0, 100), (1, 95)]
    assert exact_matches(corpus, Query(corpus.source, " Open "), Context()) == [0, 1]
    assert exact_matches(corpus, Query(corpus.source, "open"), Context()) == []
