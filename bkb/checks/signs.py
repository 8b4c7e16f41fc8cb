"""A number must keep its minus sign. Most dashes before digits are something else."""

import re
from collections import Counter

from bkb.checks.findings import Text
from bkb.checks.numerals import has_words_for_below_zero
from bkb.text.tokens import Token

_REACH = 12  # characters before a number that tell what its dash is
_MINUS = re.compile(r"(?:(?<![\w%)])−|(?<![^\s(\[=])-)\Z")
_RANGE = re.compile(r"\d\S*\s*(?:[ap]\.?m\.?\s*)?(?<![,;:])(?<![,;:]\s)[-−]\Z", re.IGNORECASE)
_BULLET = re.compile(r"(?:\A|[\r\n])[ \t]*-\Z")
_WORD = re.compile(r"\.?\s*[^\W\d_]")
_DASHES = "-−‐‑‒–—－"
_ANY_SIGN = re.compile(rf"[{_DASHES}▲△][\W_]{{0,2}}\Z")


def changed_signs(
    source: Text, target: Text, own: list[Token], other: list[Token]
) -> list[tuple[Token, Token]]:
    """Equal numbers of the two sides, of which one is surely negative and the other surely not."""
    lost, gained = _unsigned(source, own, target, other), _unsigned(target, other, source, own)
    return [*lost, *(pair[::-1] for pair in gained)]


def _unsigned(
    text: Text, numbers: list[Token], other: Text, others: list[Token]
) -> list[tuple[Token, Token]]:
    """A text's negative numbers, with their signs, each with its bare counterpart."""
    negative = [number for number in numbers if _is_negative(text.text, number)]
    if not negative or has_words_for_below_zero(other):
        return []
    signed = Counter(each.key for each in others if _may_be_negative(other.text, each))
    bare = {each.key: each for each in others[::-1] if not _may_be_negative(other.text, each)}
    pairs = []
    for number in negative:
        signed[number.key] -= 1
        if signed[number.key] < 0 and number.key in bare:
            start = number.start - 1
            whole = number._replace(text=text.text[start : number.end], start=start)
            pairs.append((whole, bare.pop(number.key)))
    return pairs


def _is_negative(text: str, number: Token) -> bool:
    before = _before(text, number)
    is_item = _BULLET.search(before) and _WORD.match(text, number.end)
    is_framed = text.startswith("-", number.end)  # a page number, or the start of a date
    return bool(_MINUS.search(before)) and not (is_item or is_framed or _RANGE.search(before))


def _may_be_negative(text: str, number: Token) -> bool:
    """Accounts put a loss in brackets, and right-to-left text may have the sign last."""
    before, after = _before(text, number), text[number.end : number.end + 1]
    is_bracketed = before.endswith("(") and after == ")"
    return is_bracketed or after in set(_DASHES) or bool(_ANY_SIGN.search(before))


def _before(text: str, number: Token) -> str:
    return text[max(number.start - _REACH, 0) : number.start]
