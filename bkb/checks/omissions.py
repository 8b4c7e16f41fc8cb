"""A stretch of the source that is usually translated, and that nothing in the target links to."""

from collections.abc import Iterator, Sequence

from bkb.align.grids import MAX_TOKENS
from bkb.checks.findings import Finding, Severity, Text, quoted
from bkb.formats.segments import Side
from bkb.rules.knowledge import Knowledge
from bkb.store.corpus import View, linked_count
from bkb.store.counts import ANY
from bkb.store.vocabulary import BOUNDARY
from bkb.text.tokens import Kind

_LINKED = 0.5
# In words that the bank has always seen translated.
_WARNING_WEIGHT, _HINT_WEIGHT = 3.5, 2.5
_LINKED_WORD = -1.0
# A free translation leaves words unlinked too, but on both sides.
_UNLINKED_TARGET_WORD = -0.5


def check_omissions(source: Text, target: Text, knowledge: Knowledge) -> Iterator[Finding]:
    if max(len(source.tokens), len(target.tokens)) > MAX_TOKENS:
        return
    scores, corpus = knowledge.link_scores(source.tokens, target.tokens), knowledge.corpus
    words = corpus.source.vocabulary.words(source.tokens).tolist()
    weights = [
        (token.kind is Kind.WORD)
        * (_LINKED_WORD if score >= _LINKED else _share_translated(corpus.view, word))
        for token, word, score in zip(source.tokens, words, scores.sum(axis=1), strict=True)
    ]
    weight, first, last = _heaviest_run(weights)
    weight += _UNLINKED_TARGET_WORD * sum(
        token.kind is Kind.WORD and score < _LINKED
        for token, score in zip(target.tokens, scores.sum(axis=0), strict=True)
    )
    if weight >= _HINT_WEIGHT:
        start, stop = source.tokens[first].start, source.tokens[last].end
        severity = Severity.WARNING if weight >= _WARNING_WEIGHT else Severity.HINT
        message = f"Nothing seems to translate {quoted(source.text[start:stop])}."
        yield Finding(severity, "omission", message, Side.SOURCE, start, stop)


def _share_translated(corpus: View, word: int) -> float:
    seen = linked_count(corpus, word, ANY)
    return (seen - linked_count(corpus, word, BOUNDARY)) / (seen + 1)


def _heaviest_run(weights: Sequence[float]) -> tuple[float, int, int]:
    """The greatest sum of neighbours, with the first and the last of them."""
    best, total, first = (0.0, 0, 0), 0.0, 0
    for last, weight in enumerate(weights):
        if total <= 0:
            total, first = 0.0, last
        total += weight
        if total > best[0]:
            best = total, first, last
    return best
