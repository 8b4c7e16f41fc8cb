"""What a check is given, and what it reports."""

from collections import Counter
from collections.abc import Hashable, Iterable
from enum import StrEnum
from typing import NamedTuple, TypeVar

from bkb.checks.choices import without_choices
from bkb.formats.segments import Side
from bkb.text.codes import with_visible_codes
from bkb.text.languages import Language
from bkb.text.tokens import Token, tokenize

Item = TypeVar("Item")

_LONGEST_QUOTE = 60


class Severity(StrEnum):
    ERROR = "error"  # would break the program or the markup
    WARNING = "warning"  # probably wrong
    HINT = "hint"  # often done on purpose


class Fix(NamedTuple):
    title: str
    target: str  # the whole of the new one


class Finding(NamedTuple):
    severity: Severity
    code: str
    message: str
    side: Side
    start: int  # in that side's text
    stop: int
    fix: Fix | None = None


class Text(NamedTuple):
    """A source or a target."""

    side: Side
    text: str
    language: Language
    tokens: list[Token]

    @classmethod
    def read(cls, side: Side, text: str, language: Language) -> "Text":
        plain = without_choices(text)
        tokens = tokenize(plain, language)
        if plain != text:  # languages differ in how many wordings they need
            firsts = {token.text: token for token in reversed(tokens) if token.kind.is_placeable}
            tokens = [token for token in tokens if firsts.get(token.text, token) is token]
        return cls(side, text, language, tokens)

    def finding(
        self, severity: Severity, code: str, message: str, at: Token, fix: Fix | None = None
    ) -> Finding:
        return Finding(severity, code, message, self.side, at.start, at.end, fix)

    def replacing(self, token: Token, text: str) -> Fix:
        after = self.text[: token.start] + text + self.text[token.end :]
        return Fix(f"Change to {quoted(text)}", after)

    def removing(self, token: Token) -> Fix:
        """A space goes with the token, unless that would join two words."""
        before, after = self.text[: token.start], self.text[token.end :]
        if not before:
            after = after.removeprefix(" ")
        elif not after or after[0] in " .,":
            before = before.removesuffix(" ")
        return Fix(f"Remove {quoted(token.text)}", before + after)


def unmatched(
    source: Iterable[tuple[Hashable, Item]], target: Iterable[tuple[Hashable, Item]]
) -> tuple[list[Item], list[Item]]:
    """The items of each side that are left when those with equal keys are paired off in order."""
    sides = list(source), list(target)
    missing, added = (_surplus(ours, theirs) for ours, theirs in (sides, sides[::-1]))
    return missing, added


def quoted(text: str) -> str:
    shown = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
    return f"“{with_visible_codes(shown)}”"


def _surplus(ours: list[tuple[Hashable, Item]], theirs: list[tuple[Hashable, Item]]) -> list[Item]:
    available = Counter(key for key, _ in theirs)
    surplus = []
    for key, item in ours:
        available[key] -= 1
        if available[key] < 0:
            surplus.append(item)
    return surplus
