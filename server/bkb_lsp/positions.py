"""Between the protocol's positions and offsets in code points.

pygls splits the whole text again at each change, and also breaks lines where no editor does, at
U+2028 for one. Here a text is cut into blocks, so an edit costs the same in a text of any size,
even if all of it is one line.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from lsprotocol import types as lsp

from bkb.formats import Edit
from bkb.formats.lines import LINE_END, count_line_ends

BLOCK_SIZE = 8192


class Units(NamedTuple):
    """What the client counts columns in."""

    codec: str
    size: int  # in bytes

    def count_in(self, text: str) -> int:
        return len(text.encode(self.codec, "surrogatepass")) // self.size


UNITS: dict[str, Units] = {
    lsp.PositionEncodingKind.Utf8: Units("utf-8", 1),
    lsp.PositionEncodingKind.Utf16: Units("utf-16-le", 2),
    lsp.PositionEncodingKind.Utf32: Units("utf-32-le", 4),
}


@dataclass(frozen=True)
class _Block:
    text: str

    @cached_property
    def line_starts(self) -> list[int]:
        return [found.end() for found in LINE_END.finditer(self.text)]


class _Totals(NamedTuple):
    """What comes before each block, and before the end."""

    characters: list[int]
    lines: list[int]
    units: list[int]


@dataclass(frozen=True, eq=False)
class Text:
    """One version of a document's text."""

    units: Units
    blocks: list[_Block]
    totals: _Totals

    @classmethod
    def of(cls, text: str, units: Units) -> "Text":
        return cls(units, [], _Totals([0], [0], [0]))._spliced(0, 0, text)

    def __str__(self) -> str:
        return _joined(self.blocks)

    def __len__(self) -> int:
        return self.totals.characters[-1]

    def offset(self, position: lsp.Position) -> int:
        """A position past the end of its line stands for that end, as the protocol says."""
        start, stop = self._line_start(position.line), self._line_stop(position.line)
        wanted = self._units_before(start) + position.character
        if self._units_before(stop) <= wanted:
            return stop
        # No character is less than one unit wide, and in most lines none is more.
        last = min(start + position.character, stop)
        if self._units_before(last) == wanted:
            return last
        return start + bisect_left(range(start, last), wanted, key=self._units_before)

    def position(self, offset: int) -> lsp.Position:
        block, within = self._locate(offset)
        line = self.totals.lines[block] + bisect_right(self.blocks[block].line_starts, within)
        column = self._units_before(offset) - self._units_before(self._line_start(line))
        return lsp.Position(line=line, character=column)

    def range(self, start: int, stop: int) -> lsp.Range:
        return lsp.Range(start=self.position(start), end=self.position(stop))

    def after(self, edit: Edit) -> "Text":
        # The characters on either side come along, since they may be half of a new CRLF.
        first, stop = self._locate(max(edit.start - 1, 0))[0], self._locate(edit.stop)[0] + 1
        old, base = _joined(self.blocks[first:stop]), self.totals.characters[first]
        new = old[: edit.start - base] + edit.text + old[edit.stop - base :]
        return self._spliced(first, stop, new)

    def _spliced(self, first: int, stop: int, text: str) -> "Text":
        pieces = list(_cut(text))
        measures = len, count_line_ends, self.units.count_in
        totals = (
            _respliced(old, first, stop, list(map(measure, pieces)))
            for old, measure in zip(self.totals, measures, strict=True)
        )
        blocks = [*self.blocks[:first], *map(_Block, pieces), *self.blocks[stop:]]
        return Text(self.units, blocks, _Totals(*totals))

    def _locate(self, offset: int) -> tuple[int, int]:
        block = min(bisect_right(self.totals.characters, offset), len(self.blocks)) - 1
        return block, offset - self.totals.characters[block]

    def _units_before(self, offset: int) -> int:
        block, within = self._locate(offset)
        text = self.blocks[block].text
        rest = within if text.isascii() else self.units.count_in(text[:within])
        return self.totals.units[block] + rest

    def _line_start(self, line: int) -> int:
        if not 0 < line <= self.totals.lines[-1]:
            return len(self) if line else 0
        block = bisect_left(self.totals.lines, line) - 1
        within = self.blocks[block].line_starts[line - self.totals.lines[block] - 1]
        return self.totals.characters[block] + within

    def _line_stop(self, line: int) -> int:
        if line >= self.totals.lines[-1]:
            return len(self)
        last = self._line_start(line + 1) - 1
        block, within = self._locate(last)
        return last - self.blocks[block].text.endswith("\r\n", 0, within + 1)


def _cut(text: str) -> Iterator[str]:
    """Blocks of up to twice the usual size, so that typing does not chip small ones off."""
    start = 0
    while len(text) - start > 2 * BLOCK_SIZE:
        stop = start + BLOCK_SIZE
        stop += text.startswith("\r\n", stop - 1)
        yield text[start:stop]
        start = stop
    yield text[start:]


def _joined(blocks: Sequence[_Block]) -> str:
    return "".join([block.text for block in blocks])


def _respliced(totals: list[int], first: int, stop: int, sizes: list[int]) -> list[int]:
    middle = list(accumulate(sizes, initial=totals[first]))
    shift = middle[-1] - totals[stop]
    tail = [total + shift for total in totals[stop + 1 :]] if shift else totals[stop + 1 :]
    return totals[:first] + middle + tail
