"""Ghost text: what to show after the cursor, and when to show nothing."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from bkb.text.sentences import split_sentences
from bkb.text.tokens import tokenize
from bkb.translate.decoding.confidence import confidence
from bkb.translate.evidence import Evidence
from bkb.translate.predicting.continuation import Continuation, continuations, likeliest
from bkb.translate.suggestion import Piece, Suggestion

WORTH_READING = 0.85  # the confidence at which an empty target gets the whole draft
_NEARLY = 0.05  # how much less sure than the draft the best derivation may be
_MOST_ALTERNATIVES = 4
_LEAST_CHANCE_BETWEEN = 0.2


class _Cursor(NamedTuple):
    """Where the typing stands, within one part of the segment."""

    evidence: Evidence
    typed: str
    source_offset: int


def ghost_text(evidence: Evidence, before: str, after: str = "") -> Suggestion | None:
    """As much as is likely to be right, between the target's text `before` and `after`."""
    if not evidence.parts:
        return None
    if match := next(_rests(evidence.matches, before, after), None):
        return match
    cursor = _cursor(evidence, before)
    predictor = cursor.evidence.predictor
    if not predictor.segment.corpus.has_examples and not predictor.opinion:
        return None
    if after.strip():
        best = next(continuations(predictor, cursor.typed), None)
        between = _between(best, after, _LEAST_CHANCE_BETWEEN) if best else None
        return _placed(evidence, cursor, between)
    likely = likeliest(predictor, cursor.typed)
    if likely and not before and len(evidence.parts) == 1 and _may_be_worth_reading(evidence):
        whole = evidence.draft
        if whole.confidence >= WORTH_READING and whole.text.lstrip().startswith(likely.text):
            return whole
    return _placed(evidence, cursor, likely)


def alternatives(evidence: Evidence, before: str, after: str = "") -> list[Suggestion]:
    """The ghost text first, if there is one; then ways to the end that start differently."""
    if not evidence.parts:
        return []
    cursor = _cursor(evidence, before)
    found = [ghost_text(evidence, before, after), *_rests(evidence.matches, before, after)]
    if not before and not after and len(evidence.parts) == 1:
        found.append(evidence.draft)
    ways = islice(continuations(cursor.evidence.predictor, cursor.typed), _MOST_ALTERNATIVES)
    for way in ways:
        offer = _between(way, after, 0) if after.strip() else way.whole()
        found.append(_placed(evidence, cursor, offer))
    distinct: dict[str, Suggestion] = {}
    for suggestion in filter(None, found):
        distinct.setdefault(suggestion.text, suggestion)
    return list(distinct.values())[: _MOST_ALTERNATIVES + 1]


def _may_be_worth_reading(evidence: Evidence) -> bool:
    """The best derivation comes far sooner than the draft, and is nearly as sure."""
    return confidence(evidence.decoded, evidence.decoded.best()) >= WORTH_READING - _NEARLY


def _rests(matches: list[Suggestion], before: str, after: str) -> Iterator[Suggestion]:
    """What each exact match has between the two texts, where it has them both."""
    for match in matches:
        fits = match.text.startswith(before) and match.text.endswith(after)
        if fits and (text := match.text[len(before) : len(match.text) - len(after)]):
            (piece,) = match.pieces
            rest = Piece(piece.kind, piece.source, ((0, len(text)),), piece.examples)
            yield Suggestion(text, match.confidence, (rest,))


def _cursor(evidence: Evidence, before: str) -> _Cursor:
    """In a long segment, each finished sentence of the target stands for one of the source."""
    if len(evidence.parts) == 1:
        return _Cursor(evidence, before, 0)
    # A capital letter after the cursor shows whether the last sentence is finished.
    starts = [start for start, _ in split_sentences(before + "A", evidence.language)]
    index = done = 0
    while index + 1 < len(evidence.parts) and done + evidence.parts[index].sentences < len(starts):
        if not evidence.parts[index].sentences:
            break
        index, done = index + 1, done + evidence.parts[index].sentences
    return _Cursor(evidence.of_part(index), before[starts[done] :], evidence.parts[index].start)


def _between(way: Continuation, after: str, least_chance: float) -> Suggestion | None:
    following = tokenize(after, way.language)[0]
    return way.up_to(following.text, least_chance, has_gap=following.start > 0)


def _placed(evidence: Evidence, cursor: _Cursor, found: Suggestion | None) -> Suggestion | None:
    """With offsets into the whole source, and with the spaces that it starts with."""
    if found is None or not found.text:
        return None
    pieces = tuple(piece.shifted(cursor.source_offset, 0) for piece in found.pieces)
    starts = not cursor.typed and cursor.source_offset <= len(evidence.before)
    return Suggestion(found.text, found.confidence, pieces).wrapped(evidence.before * starts, "")
