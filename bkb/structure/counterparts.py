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

_NESTING = {"Ps": 1, "Pi": 1, "Pe": -1, "Pf": -1}  # Unicode's brackets and quotation marks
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
        """What the links show, and then that with the word beyond a first or last slot.

        Such a word may be the slot's marker. There are no counterparts unless the verb and each
        slot have links, and nothing else intrudes.
        """
        pieces = self._pieces
        own = [at for at, piece in enumerate(pieces) if piece.part is not None]
        if not any(piece.part == 0 for piece in pieces):
            return []
        start, stop = own[0], own[-1] + 1
        words = [piece for piece in pieces[start:stop] if isinstance(piece.symbol, str)]
        if len(words) > _MOST_WORDS or not all(map(self._belongs, words)):
            return []
        starts = [start] + [start - 1] * self._may_mark(start - 1, start)
        stops = [stop] + [stop + 1] * self._may_mark(stop, stop - 1)
        return [tuple(pieces[first:last]) for first, last in product(starts, stops)]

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
        spans = range(start, stop), range(start - 1, stop), range(start, stop + 1)
        if self._nesting(start - 1) > 0 > self._nesting(stop):
            spans = (range(start - 1, stop + 1), *spans)
        return next((span for span in spans if not sum(map(self._nesting, span))), range(0))

    def _nesting(self, at: int) -> int:
        is_inside = 0 <= at < len(self._tokens)
        return _NESTING.get(category(self._tokens[at].text[0]), 0) if is_inside else 0

    def _belongs(self, word: Piece) -> bool:
        at = word.words.start
        is_foreign = word.part is None and at in self._parts
        return self._tokens[at].kind is Kind.WORD and not is_foreign

    def _may_mark(self, word: int, slot: int) -> bool:
        if not 0 <= word < len(self._pieces) or isinstance(self._pieces[slot].symbol, str):
            return False
        return self._tokens[self._pieces[word].words.start].kind is Kind.WORD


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
