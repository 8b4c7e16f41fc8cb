"""Write derivations out, with the origin of each piece."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from rapidfuzz.fuzz import ratio

from bkb.rules.rule import NOWHERE, Word
from bkb.rules.segment import Segment
from bkb.rules.table import KINDS
from bkb.translate.decoding.confidence import confidence
from bkb.translate.decoding.decoder import Decoded, Derivation
from bkb.translate.suggestion import Piece, Span, Suggestion
from bkb.translate.writing.writer import Writer

_SAMPLES, _TEMPERATURE = 60, 1.5
_TOO_ALIKE = 92  # percent of characters in common


def drafts(decoded: Decoded) -> Iterator[Suggestion]:
    """The best draft, and then others that differ from all before them by more than a trifle."""
    best = decoded.safest()
    yield _written(decoded, best)
    found, others = [decoded.spelling(best)], decoded.sample(_SAMPLES, _TEMPERATURE)
    for derivation in sorted(others, key=lambda each: -each.values @ decoded.grammar.weights):
        spelling = decoded.spelling(derivation)
        if all(ratio(spelling, each) < _TOO_ALIKE for each in found):
            found.append(spelling)
            yield _written(decoded, derivation)


def _written(decoded: Decoded, derivation: Derivation) -> Suggestion:
    words = list(map(Word._make, decoded.table.symbols[derivation.symbols].tolist()))
    text, spans = "", []
    for gap, written in Writer(decoded.segment).write_all(words):
        spans.append((len(text) + len(gap), len(text) + len(gap) + len(written)))
        text += gap + written
    positions: dict[int, list[int]] = {}
    for position, application in enumerate(derivation.applications.tolist()):
        positions.setdefault(application, []).append(position)
    pieces = (
        _piece(decoded, application, joined(spans, own)) for application, own in positions.items()
    )
    return Suggestion(text, confidence(decoded, derivation), tuple(pieces))


def joined(spans: list[Span], chosen: Iterable[int]) -> tuple[Span, ...]:
    """The spans of some tokens, given in order, with neighbours merged."""
    runs = groupby(enumerate(chosen), lambda pair: pair[1] - pair[0])
    tokens = ([token for _, token in run] for _, run in runs)
    return tuple((spans[run[0]][0], spans[run[-1]][1]) for run in tokens)


def source_spans(segment: Segment, tokens: Iterable[int]) -> tuple[Span, ...]:
    return joined([(token.start, token.end) for token in segment.tokens], tokens)


def example_ids(segment: Segment, examples: Iterable[int]) -> tuple[int, ...]:
    ids = segment.corpus.ids
    return tuple(dict.fromkeys(int(ids[example]) for example in examples if example != NOWHERE))


def _piece(decoded: Decoded, application: int, target: tuple[Span, ...]) -> Piece:
    index, start, end, slots = decoded.grammar.applications[application].item()
    rule = decoded.table.rules[index]
    filled = {token for low, high in slots[: rule["slot_count"]] for token in range(low, high)}
    own = (token for token in range(start, end) if token not in filled)
    examples = example_ids(decoded.segment, rule["examples"].tolist())
    return Piece(KINDS[rule["kind"]], source_spans(decoded.segment, own), target, examples)
