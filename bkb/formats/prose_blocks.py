"""Find the blocks of text in Markdown or plain text: headings, paragraphs, items, table cells."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from bkb.formats.lines import LINE_END
from bkb.text.tokens import is_unspaced


class Opening(IntEnum):
    """The kind of block that a sentence is the first of."""

    NONE = 0
    PARAGRAPH = 1
    ITEM = 2
    CELL = 3
    HEADING = 4


class Block(NamedTuple):
    opening: Opening
    start: int  # after any bullet or other mark
    stop: int


class Layout(NamedTuple):
    blocks: list[Block]
    restarts: list[int]  # starts of lines from which the rest reads the same without what precedes


_OPENINGS = {"heading_open": Opening.HEADING, "th_open": Opening.CELL, "td_open": Opening.CELL}
_HTML_WITHOUT_TEXT = re.compile(r"\s*<(?:[!?]|(?:script|style|pre|textarea)\b)", re.IGNORECASE)
_TASK_BOX = re.compile(r"\[[ xX]\](?: |$)")
_BULLET = re.compile(r"\s*(?:[-*•–·]|\d{1,3}[.)])\s+")

# Plain text is wrapped between these widths, and a wrapped line is nearly as long as the next.
_NARROWEST_WRAP, _WIDEST_WRAP = 25, 120
_LEAST_FILL = 0.6


def markdown_layout(text: str) -> Layout:
    """Code, comments and link definitions are in no block."""
    lines = _lines(text)
    tokens = _markdown().parse(text)
    blocks: list[Block] = []
    restarts = []
    for number, token in enumerate(tokens):
        if not token.map:
            continue
        if token.level == 0 or (token.level, token.type) == (1, "list_item_open"):
            restarts.append(lines[token.map[0]][0])
        if token.type == "inline" or _is_html_with_text(token):
            opening = _opening(tokens[max(number - 2, 0) : number], token)
            done = blocks[-1].stop if blocks else 0
            blocks += _locate(text, lines[slice(*token.map)], token.content, opening, done)
    return Layout(blocks, sorted(set(restarts)))


def plain_layout(text: str) -> Layout:
    blocks: list[Block] = []
    restarts = []
    for above, (start, stop) in pairwise([(0, 0), *_lines(text)]):
        line = text[start:stop].rstrip()
        if not line:
            continue
        bullet = _BULLET.match(line)
        if not bullet and _is_wrapped(text[slice(*above)].strip(), line.lstrip()):
            blocks[-1] = blocks[-1]._replace(stop=start + len(line))
            continue
        opening = Opening.ITEM if bullet else Opening.PARAGRAPH
        blocks.append(Block(opening, start + (bullet.end() if bullet else 0), start + len(line)))
        restarts.append(start)
    return Layout(blocks, restarts)


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table").disable("inline")


def _lines(text: str) -> list[tuple[int, int]]:
    edges = [0, *(edge for found in LINE_END.finditer(text) for edge in found.span()), len(text)]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _is_html_with_text(token: Token) -> bool:
    return token.type == "html_block" and not _HTML_WITHOUT_TEXT.match(token.content)


def _opening(before: list[Token], token: Token) -> Opening:
    if token.type == "inline" and before[-1].type in _OPENINGS:
        return _OPENINGS[before[-1].type]
    return Opening.ITEM if before and before[0].type == "list_item_open" else Opening.PARAGRAPH


def _locate(
    text: str, lines: list[tuple[int, int]], content: str, opening: Opening, done: int
) -> Iterator[Block]:
    """The parser gives only lines, so look in them for the content. A hard break ends a block."""
    if opening is Opening.CELL:
        content = content.replace("|", r"\|")
    pieces = content.rstrip("\n").split("\n")
    start = None
    for number, ((first, last), piece) in enumerate(zip(lines, pieces, strict=False), 1):
        first = max(first, done)
        line, wanted = text[first:last].replace("\0", "\ufffd"), piece.strip()
        found = line.find(wanted) if opening is Opening.CELL else line.rfind(wanted)
        if found < 0:
            continue
        if start is None:
            box = _TASK_BOX.match(wanted) if opening is Opening.ITEM else None
            start = first + found + (box.end() if box else 0)
        stop = first + found + len(wanted)
        if number == len(pieces):
            yield Block(opening, start, stop)
        elif piece.endswith(("  ", "\\")):
            yield Block(opening, start, stop - piece.endswith("\\"))
            start, opening = None, Opening.PARAGRAPH


def _is_wrapped(above: str, line: str) -> bool:
    """Whether `line` goes on from the line above it only because that one was full."""
    width = _width(above)
    if not above or width > _WIDEST_WRAP:
        return False
    return line[0].islower() or width >= max(_NARROWEST_WRAP, _LEAST_FILL * _width(line))


def _width(line: str) -> int:
    return len(line) * (2 if is_unspaced(line) else 1)
