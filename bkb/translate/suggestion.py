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


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A draft, or ghost text. Ghost text is only what follows the typed text."""

    text: str
    confidence: float  # from 0 to 1
    pieces: tuple[Piece, ...]
