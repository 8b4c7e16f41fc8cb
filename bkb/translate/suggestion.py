"""What a translation looks like from outside: its text, and where each piece came from."""

from dataclasses import dataclass

from bkb.rules.rule import RuleKind

Span = tuple[int, int]  # code points, end exclusive


@dataclass(frozen=True, slots=True)
class Piece:
    kind: RuleKind
    source: tuple[Span, ...]
    target: tuple[Span, ...]
    examples: tuple[int, ...]  # ids, the most telling first

    def shifted(self, in_source: int, in_target: int) -> "Piece":
        source = tuple((start + in_source, end + in_source) for start, end in self.source)
        target = tuple((start + in_target, end + in_target) for start, end in self.target)
        return Piece(self.kind, source, target, self.examples)


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A draft, or ghost text. Ghost text is only what follows the typed text."""

    text: str
    confidence: float  # from 0 to 1
    pieces: tuple[Piece, ...]

    def wrapped(self, before: str, after: str) -> "Suggestion":
        pieces = tuple(piece.shifted(0, len(before)) for piece in self.pieces)
        return Suggestion(before + self.text + after, self.confidence, pieces)
