"""Where the source has a glossary term, the translation should have one of its counterparts."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from bkb.checks.findings import Finding, Severity, Text, quoted
from bkb.formats.segments import Side
from bkb.rules.knowledge import Knowledge
from bkb.rules.terms import terms_in
from bkb.search.query import Query
from bkb.text.accents import without_accents
from bkb.text.protection import Span, overlaps
from bkb.text.stems import stem
from bkb.text.tokens import Kind, is_unspaced, tokenize

_SHORTEST_ROOT = 4
_LONGEST_ENDING = 2


def check_terms(
    source: Text, target: Text, protected: Sequence[Span], knowledge: Knowledge
) -> Iterator[Finding]:
    corpus = knowledge.corpus
    hits = terms_in(knowledge, Query(corpus.source, source.text))
    for (first, last), same_place in groupby(hits, key=lambda hit: (hit.start, hit.end)):
        terms = list(dict.fromkeys(corpus.target.text(hit.example) for hit in same_place))
        start, stop = source.tokens[first].start, source.tokens[last - 1].end
        if not (overlaps(protected, start, stop) or any(_uses(target, term) for term in terms)):
            choices = " or ".join(map(quoted, terms))
            message = f"The glossary translates {quoted(source.text[start:stop])} as {choices}."
            yield Finding(Severity.WARNING, "term", message, Side.SOURCE, start, stop)


def _uses(target: Text, term: str) -> bool:
    words = [token for token in tokenize(term, target.language) if token.kind is Kind.WORD]
    return all(_has_word(target, word.key) for word in words)


def _has_word(text: Text, key: str) -> bool:
    """Whether a text has a word in any inflection, or within a compound."""
    if is_unspaced(key):
        return key in text.language.fold(text.text)
    lemma = stem(key, text.language)
    return any(
        stem(token.key, text.language) == lemma or _is_built_on(token.key, {key, lemma})
        for token in text.tokens
    )


def _is_built_on(word: str, roots: set[str]) -> bool:
    """For compounds, and for the words and the languages that the dictionary of lemmas lacks."""
    word = without_accents(word)
    return any(
        word.startswith(root[: max(_SHORTEST_ROOT, len(root) - _LONGEST_ENDING)])
        or (len(root) >= _SHORTEST_ROOT and root in word)
        for root in map(without_accents, roots)
    )
