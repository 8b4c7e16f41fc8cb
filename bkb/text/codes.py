"""Inline codes, such as TMX's <bpt> or XLIFF's <x/>, as single characters in a segment's text.

A format swaps each code for a marker when it reads, and back when it writes, so the engine deals in
plain strings. A source and its target use the same marker for the same code.
"""

import re
from enum import IntEnum


class Role(IntEnum):
    OPENING = 0
    CLOSING = 1
    STANDALONE = 2


# The far end of the last private-use plane, where no font puts its icons.
_FIRST, _LAST = 0x10C000, 0x10FFFB
MAX_CODES = (_LAST - _FIRST + 1) // len(Role)
MARKER = re.compile(f"[{chr(_FIRST)}-{chr(_LAST)}]")

# What a terminal would obey, or XML refuse.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def marker(number: int, role: Role) -> str:
    """The character for a segment's code `number`, from 0. Both ends of a pair share a number."""
    if not 0 <= number < MAX_CODES:
        raise ValueError(f"expected a code number from 0 to {MAX_CODES - 1}, got {number}")
    return chr(_FIRST + number * len(Role) + role)


def read_marker(character: str) -> tuple[int, Role]:
    number, role = divmod(ord(character) - _FIRST, len(Role))
    return number, Role(role)


def without_codes(text: str) -> str:
    return MARKER.sub("", text)


def with_visible_codes(text: str) -> str:
    """Codes as numbered tags, for people to read: <1>bold</1><2/>."""

    def tag(found: re.Match[str]) -> str:
        number, role = read_marker(found[0])
        return ("<{}>", "</{}>", "<{}/>")[role].format(number + 1)

    return MARKER.sub(tag, text)


def printable(text: str) -> str:
    """Text for people: on one line, with its codes as tags and control characters as escapes."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], with_visible_codes(text))
