"""Small corpora over so few words that everything recurs."""

from hypothesis import strategies as st

from bkb.align.links import Link
from bkb.store.corpus import Corpus, Entry
from bkb.text.languages import parse_pair

LANGUAGES = parse_pair("en", "de")


def sentences(words, longest=7):
    return st.lists(st.sampled_from(words), min_size=1, max_size=longest).map(" ".join)


def corpus_of(pairs, links=None, built=None, languages=LANGUAGES):
    """The first `built` pairs go in together, as in a build, and the others one by one."""
    corpus = Corpus(languages)
    entries = [Entry(number, *pair) for number, pair in enumerate(pairs)]
    links = [[Link(*link) for link in each] for each in links or [[]] * len(pairs)]
    built = len(pairs) if built is None else min(built, len(pairs))
    corpus.add(entries[:built], links[:built])
    corpus.ngrams()
    for number in range(built, len(pairs)):
        corpus.add([entries[number]], [links[number]])
    return corpus
