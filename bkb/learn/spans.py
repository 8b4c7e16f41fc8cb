"""Between the characters that corrections are stored by, and the tokens that the engine counts."""

from collections.abc import Sequence

from bkb.align.links import Link
from bkb.store.decisions import Span, Structure
from bkb.text.tokens import Token


def token_links(
    structure: Structure, source: Sequence[Token], target: Sequence[Token]
) -> list[Link]:
    """A link between two spans joins every token in one to every token in the other."""
    return sorted(
        {
            Link(one, other)
            for source_span, target_span in structure.links
            for one in _within(source, source_span)
            for other in _within(target, target_span)
        }
    )


def _within(tokens: Sequence[Token], span: Span) -> list[int]:
    return [at for at, token in enumerate(tokens) if token.start < span[1] and span[0] < token.end]
