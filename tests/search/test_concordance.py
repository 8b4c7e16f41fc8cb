from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from bkb.search.concordance import FEW, MOST_READ, concordance
from bkb.text.languages import parse_pair
from tests.search.helpers import corpus_of, sentences

WORDS = ["p", "q", "r"]


def counts(corpus, phrase):
    return [(rendering.text, rendering.count) for rendering in concordance(corpus, phrase)]


@given(st.lists(sentences(WORDS), min_size=1, max_size=20), st.integers(0, 20), sentences(WORDS, 3))
def test_every_occurrence_is_found_with_its_counterpart(sources, built, phrase):
    sides = [source.split() for source in sources]
    pairs = [(" ".join(words), " ".join(words[::-1]).upper()) for words in sides]
    links = [[(at, len(words) - 1 - at) for at in range(len(words))] for words in sides]
    corpus, wanted = corpus_of(pairs, links, built), phrase.split()
    corpus.hide(0)
    expected = [
        (number, start)
        for number, words in enumerate(sides)
        for start in range(len(words))
        if number and words[start : start + len(wanted)] == wanted
    ]
    found = [each for rendering in concordance(corpus, phrase) for each in rendering.occurrences]
    assert [(each.example, each.source.start) for each in found] == expected[::-1]
    counterpart = " ".join(wanted[::-1]).upper()
    assert counts(corpus, phrase) == [*Counter(counterpart for _ in expected).items()]
    assert counts(corpus.reversed(), counterpart) == [*Counter(phrase for _ in expected).items()]


def test_a_counterpart_may_have_a_gap_and_a_doubtful_link_gives_none():
    pairs = [("select it", "wähle es aus"), ("select", "markiere")]
    corpus = corpus_of(pairs, [[(0, 0), (0, 2), (1, 1)], [(0, 0, 0.4)]])
    assert counts(corpus, "select") == [("wähle … aus", 1), ("", 1)]


def test_other_inflections_follow_only_where_the_phrase_is_rare():
    pairs = [("opens", "öffnet"), *[("opened", "geöffnet")] * FEW]
    corpus = corpus_of(pairs, [[(0, 0)]] * len(pairs))
    assert counts(corpus, "opened") == [("geöffnet", FEW)]
    assert counts(corpus, "opens") == [("öffnet", 1), ("geöffnet", FEW)]
    assert counts(corpus, "open") == [("geöffnet", FEW), ("öffnet", 1)]


def test_half_of_a_chinese_word_takes_in_its_constant_neighbour():
    others = "的在和与或"
    pairs = [("footer", f"页脚{other}") for other in others]
    corpus = corpus_of(pairs, [[(0, 1)]] * len(pairs), languages=parse_pair("en", "zh"))
    assert [token.text for token in corpus.target.tokens(0)] == ["页", "脚", "的"]
    assert counts(corpus, "footer") == [("页脚", len(others))]


def test_a_number_means_that_very_number():
    corpus = corpus_of([("error 404", "404"), ("error 500", "500")], [[(1, 0)]] * 2)
    assert counts(corpus, "error 404") == [("404", 1)]


def test_counts_of_a_common_phrase_are_scaled_to_all_its_occurrences():
    pairs = [("yes", "ja"), ("yes", "ja"), ("yes", "doch")] * MOST_READ
    corpus = corpus_of(pairs, [[(0, 0)]] * len(pairs))
    assert counts(corpus, "yes") == [("ja", 2 * MOST_READ), ("doch", MOST_READ)]
