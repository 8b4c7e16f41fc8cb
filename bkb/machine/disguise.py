"""Keep from a model what it would garble: tags, placeholders, URLs and characters that it lacks.

A word, placeholder or URL gets an alias such as X1, which models copy like a name. Tags and signs
are left out, and find their place again by the word links.
"""

from collections.abc import Callable, Sequence
from itertools import count

from bkb.text.tokens import Kind, Token

Span = tuple[int, int]


class Disguise:
    def __init__(self, source: Sequence[Token], can_read: Callable[[str], bool]) -> None:
        self._can_read = can_read
        taken = {token.text for token in source}
        aliases = (alias for number in count(1) if (alias := f"X{number}") not in taken)
        hidden = {token.text: token for token in source if self._needs_alias(token)}
        self._originals = dict(zip(aliases, hidden.values(), strict=False))
        self._aliases = {token.text: alias for alias, token in self._originals.items()}

    def text(self, tokens: Sequence[Token]) -> tuple[str, list[Span]]:
        """What the model gets for the source, or for typed words; and each token's place in it."""
        text, spans, end, is_parted = "", [], 0, False
        for token in tokens:
            is_parted |= token.start > end or token.kind in (Kind.BREAK, Kind.LONE_TAG)
            shown, end = self._shown(token), token.end
            if shown:
                would_merge = text[-1:].isalnum() and shown[0].isalnum() and shown[0].isascii()
                text += " " * bool(text and (is_parted or would_merge)) + shown
                is_parted = False
            spans.append((len(text) - len(shown), len(text)))
        return text, spans

    def restored(self, token: Token) -> Token:
        """A token of the model's, as what it stands for."""
        return self._originals.get(token.text, token)._replace(start=token.start, end=token.end)

    def _needs_alias(self, token: Token) -> bool:
        is_foreign = token.kind is Kind.WORD and not self._can_read(token.text)
        return is_foreign or token.kind in (Kind.PLACEHOLDER, Kind.URL)

    def _shown(self, token: Token) -> str:
        if token.kind.is_tag or (token.kind is Kind.SIGN and not self._can_read(token.text)):
            return ""
        return self._aliases.get(token.text, token.text)
