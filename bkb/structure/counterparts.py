"""What a verb's pattern became in a translation: "apply N to N" is "将 N1 应用到 N2"."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, product
from typing import NamedTuple
from unicodedata import category

from bkb.align.links import Link
from bkb.structure.sstc import join_tokens
from bkb.structure.verbs import VerbPhrase
from bkb.text.tokens import Kind, Token, is_unspaced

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
        """What the links show, and then the same with each word that may be a slot's marker.

        There are no counterparts unless the verb and each slot have links, and nothing intrudes.
        """
        pieces = self._pieces
        own = [at for at, piece in enumerate(pieces) if piece.part is not None]
        if not any(piece.part == 0 for piece in pieces):
            return []
        start, stop = own[0], own[-1] + 1
        words = [piece.words.start for piece in pieces[start:stop] if isinstance(piece.symbol, str)]
        if len(words) > _MOST_WORDS or not all(map(self._belongs, words)):
            return []
        choices = [self._readings(at, range(start, stop)) for at in range(start, stop)]
        return [tuple(chain(*chosen)) for chosen in product(*choices)]

    def find(self, shape: Shape) -> Counterpart | None:
        """A known counterpart, even if its words lack their links."""
        pieces, size = self._pieces, len(shape)
        stretches = (tuple(pieces[start : start + size]) for start in range(len(pieces)))
        candidates = chain(self.counterparts(), stretches)
        return next((each for each in candidates if shape_of(each) == shape), None)

    def _readings(self, at: int, extent: range) -> list[Counterpart]:
        """A marker such as 将 or を may stand beside its slot, or be linked into it."""
        piece = self._pieces[at]
        readings: list[Counterpart] = [(piece,)]
        if isinstance(piece.symbol, str):
            return readings
        words, is_long = piece.words, len(piece.words) > 1
        if at == extent.start:
            readings += [(each, piece) for each in self._marker(words.start - 1)]
            rest = piece._replace(words=words[1:])
            readings += [(each, rest) for each in self._marker(words.start) if is_long]
        if at == extent[-1]:
            return readings + [(piece, each) for each in self._marker(words.stop)]
        rest = piece._replace(words=words[:-1])
        return readings + [(rest, each) for each in self._marker(words[-1]) if is_long]

    def _marker(self, at: int) -> list[Piece]:
        is_own = 0 <= at < len(self._tokens) and self._belongs(at)
        return [Piece(self._tokens[at].key, range(at, at + 1), None)] if is_own else []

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
        start, stop = min(linked), self._clause_end(max(linked) + 1)
        if any(self._parts.get(at, slot) != slot for at in range(start, stop)):
            return range(0)
        spans = [range(start, stop), range(start - 1, stop), range(start, stop + 1)]
        if self._nesting(start - 1) > 0 > self._nesting(stop):
            spans.insert(0, range(start - 1, stop + 1))
        return next((span for span in spans if not sum(map(self._nesting, span))), range(0))

    def _clause_end(self, stop: int) -> int:
        """Without spaces, unlinked words that end a clause are mostly the rest of its last noun."""
        for at in range(stop, len(self._tokens)):
            if self._tokens[at].kind is not Kind.WORD:
                return at
            if at in self._parts or not is_unspaced(self._tokens[at].key):
                return stop
        return len(self._tokens)

    def _nesting(self, at: int) -> int:
        is_inside = 0 <= at < len(self._tokens)
        return _NESTING.get(category(self._tokens[at].text[0]), 0) if is_inside else 0

    def _belongs(self, at: int) -> bool:
        is_foreign = at in self._parts and self._parts[at] is None
        return self._tokens[at].kind is Kind.WORD and not is_foreign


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
