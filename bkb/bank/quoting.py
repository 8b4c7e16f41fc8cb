"""How much work a document holds, in the bands that jobs are priced by."""

from collections.abc import Iterable
from typing import NamedTuple

from bkb.bank.reader import Reader
from bkb.formats import Segment, State
from bkb.formats.limits import MAX_SEGMENT_CHARACTERS
from bkb.text.codes import without_codes
from bkb.text.languages import Language
from bkb.text.tokens import Kind, tokenize

_REPETITION, _NEW = "repetition", "new"
_DONE = {State.TRANSLATED: "translated", State.LOCKED: "locked"}
_MATCHED = {100: "100%", 95: "95-99%", 85: "85-94%", 75: "75-84%", 50: "50-74%"}


class Amount(NamedTuple):
    segments: int = 0
    words: int = 0
    characters: int = 0  # without spaces; Chinese and Japanese are priced by these

    def plus(self, other: "Amount") -> "Amount":
        return Amount(*(ours + theirs for ours, theirs in zip(self, other, strict=True)))


def count_by_band(
    segments: Iterable[Segment], language: Language, bank: Reader | None
) -> dict[str, Amount]:
    """Every band, in order. A repeated source is a repetition unless the bank has it exactly."""
    bands = dict.fromkeys([*_DONE.values(), _REPETITION, *_MATCHED.values(), _NEW], Amount())
    seen: dict[str, str] = {}
    for segment in segments:
        source = segment.source.text
        if segment.state in _DONE:
            band = _DONE[segment.state]
        elif source in seen:
            band = seen[source] if seen[source] == _MATCHED[100] else _REPETITION
        else:
            band = seen[source] = _match_band(source, bank)
        bands[band] = bands[band].plus(_amount(source, language))
    return bands


def _match_band(source: str, bank: Reader | None) -> str:
    if bank and len(source) <= MAX_SEGMENT_CHARACTERS:
        for match in bank.match(source, minimum=min(_MATCHED), limit=1):
            return next((name for least, name in _MATCHED.items() if match.score >= least), _NEW)
    return _NEW


def _amount(source: str, language: Language) -> Amount:
    words = sum(token.kind in (Kind.WORD, Kind.NUMBER) for token in tokenize(source, language))
    return Amount(1, words, sum(map(len, without_codes(source).split())))
