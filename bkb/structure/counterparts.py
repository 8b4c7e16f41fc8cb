"""What a verb's pattern became in a translation: "apply N to N" is "将 N1 应用到 N2"."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple
from unicodedata import category

from bkb.align.links import Link
from bkb.structure.sstc import join_tokens
from bkb.structure.verbs import VerbPhrase
from bkb.text.tokens import Kind, Token

# A counterpart apart from any sentence: the keys of its words, and each slot's part number.
Shape = tuple[str | int, ...]

_OPENING, _CLOSING = ("Ps", "Pi"), ("Pe", "Pf")  # Unicode's brackets and quotation marks
_MOST_WORDS = 6


class Piece(NamedTuple):
    """A word or a slot of a counterpart."""

    symbol: str | int
    words: range  # in the translation
    part: int | None  # which part of the verb phrase it translates


Counterpart = tuple[Piece, ...]


class Translation:
    """A verb phrase's translation, with the words of each slot gathered into one piece."""

    def __init__(self, phrase: VerbPhrase, tokens: Sequence[Token], links: Iterable[Link]) -> None:
        self._phrase, self._tokens = phrase, tokens
        part_of = {word: number for number, part in enumerate(phrase.parts) for word in part.words}
        # For each linked word of the translation, the part that it is surest of; None if outside.
        surest_last = sorted(links, key=lambda link: link.confidence)
        self._parts = {link.target: part_of.get(link.source) for link in surest_last}
        self._pieces = self._gather()

    def counterparts(self) -> list[Counterpart]:
        """What the links show, and then that with an unlinked word before it, after it, or both.

        There are none unless the verb and each slot have links, and nothing else intrudes.
        """
        own = [at for at, piece in enumerate(self._pieces) if piece.part is not None]
        if not any(piece.part == 0 for piece in self._pieces):
            return []
        ends = product([own[0], own[0] - 1], [own[-1] + 1, own[-1] + 2])
        spans = (
            self._pieces[start:stop]
            for start, stop in ends
            if 0 <= start < stop <= len(self._pieces)
        )
        return [tuple(span) for span in spans if self._is_clean(span)]

    def find(self, shape: Shape) -> Counterpart | None:
        """A known counterpart, even if its words lack their links."""
        symbols = shape_of(self._pieces)
        for start in range(len(symbols)):
            if symbols[start : start + len(shape)] == shape:
                return tuple(self._pieces[start : start + len(shape)])
        return None

    def _gather(self) -> list[Piece]:
        pieces = [
            Piece(token.key, range(at, at + 1), self._parts.get(at))
            for at, token in enumerate(self._tokens)
        ]
        slots = [number for number, part in enumerate(self._phrase.parts) if part.is_slot]
        spans = [self._slot_span(number) for number in slots]
        if not all(spans) or len(set().union(*spans)) < sum(map(len, spans)):
            return []
        for number, span in sorted(zip(slots, spans, strict=True), key=lambda slot: -slot[1].start):
            pieces[span.start : span.stop] = [Piece(number, span, number)]
        return pieces

    def _slot_span(self, slot: int) -> range:
        """With any brackets or quotation marks of its own; empty if it is torn apart."""
        linked = [at for at, part in self._parts.items() if part == slot]
        if not linked:
            return range(0)
        start, stop = min(linked), max(linked) + 1
        if any(self._parts.get(at, slot) != slot for at in range(start, stop)):
            return range(0)
        start -= self._is_loose_mark(start - 1, _OPENING)
        return range(start, stop + self._is_loose_mark(stop, _CLOSING))

    def _is_loose_mark(self, at: int, categories: Sequence[str]) -> bool:
        is_loose = 0 <= at < len(self._tokens) and at not in self._parts
        return is_loose and category(self._tokens[at].text[0]) in categories

    def _is_clean(self, pieces: Sequence[Piece]) -> bool:
        words = [piece for piece in pieces if isinstance(piece.symbol, str)]
        return len(words) <= _MOST_WORDS and all(
            self._tokens[at := word.words.start].kind is Kind.WORD
            and (word.part is not None or at not in self._parts)
            for word in words
        )


def shape_of(counterpart: Iterable[Piece]) -> Shape:
    return tuple(piece.symbol for piece in counterpart)


def extent(counterpart: Counterpart) -> range:
    return range(counterpart[0].words.start, counterpart[-1].words.stop)


def written(counterpart: Counterpart, phrase: VerbPhrase, tokens: Sequence[Token]) -> str:
    """Slots of one kind are numbered in the English order."""
    symbols = [part.symbol for part in phrase.parts]

    def texts() -> Iterator[str]:
        for slot, run in groupby(
            counterpart, lambda p: p.symbol if isinstance(p.symbol, int) else None
        ):
            if slot is None:
                span = extent(tuple(run))
                yield join_tokens(tokens[span.start : span.stop])
            elif symbols.count(symbols[slot]) > 1:
                yield f"{symbols[slot]}{symbols[: slot + 1].count(symbols[slot])}"
            else:
                yield symbols[slot]

    return " ".join(texts())
