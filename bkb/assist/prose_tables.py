"""Markdown tables in a translation. A table is one only when whole, so it is written at once."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from bkb.assist.prose_writing import gap_before, line_before
from bkb.formats.document import Edit, apply_edits
from bkb.formats.lines import BOM, LINE_END, line_end_of
from bkb.formats.prose import Prose
from bkb.formats.prose_blocks import Opening

_BAR = re.compile(r"(?<!\\)\|")
_INDENT = " \t>"
_ROW = re.compile(rf"[{_INDENT}]*+([^\r\n]*[^\s])")
_EMPTY_CELL = re.compile(r"\| ?() *\|")
_RULE = re.compile(r"\| *:?-|-:? *\|")


def is_cell(prose: Prose, sentence: int) -> bool:
    while prose.opening(sentence) is Opening.NONE:
        sentence -= 1
    return prose.opening(sentence) is Opening.CELL


def table_of(prose: Prose, sentence: int) -> range:
    """The sentences of the table that a sentence is in; none if it is in no table."""
    if not is_cell(prose, sentence):
        return range(0)
    return range(*np.searchsorted(prose.starts, _extent(prose, int(prose.starts[sentence]))))


def with_cells(source: Prose, table: range, cells: Mapping[int, str], target: Prose) -> str:
    """A source's table with these texts for its sentences, and nothing for the others."""
    start, stop = _extent(source, int(source.starts[table.start]))
    text = source.text[start:stop]
    edits = [
        Edit(int(source.starts[n]) - start, int(source.stops[n]) - start, cells.get(n, ""))
        for n in table
    ]
    for row in _ROW.finditer(text):  # without outer bars, an empty cell would be taken for one
        edits += [Edit(row.start(1), row.start(1), "| ")] * (not row[1].startswith("|"))
        edits += [Edit(row.end(1), row.end(1), " |")] * (not _BAR.match(text, row.end(1) - 1))
    return LINE_END.sub(line_end_of(target.text + source.text), apply_edits(text, edits))


def empty_cell(
    source: Prose, sentence: int, done: int, target: Prose, following: int
) -> int | None:
    """The empty cell for a source sentence, between two sentences of the target.

    The first of those ends the translation of the `done` source sentences.
    """
    offset, (start, stop) = int(source.starts[sentence]), gap_before(target, following)
    if not _BAR.search(target.text, start, stop):
        return None
    top = _extent(source, offset)[0]
    is_begun = done and source.starts[done - 1] >= top
    table = _extent(target, start) if is_begun else _first_table(target, start, stop)
    sources, targets = _lines(source.text), _lines(target.text)
    row = targets.number_at(table[0]) + sources.number_at(offset) - sources.number_at(top)
    if row > targets.number_at(table[1]):
        return None
    before = line_before(source, offset).lstrip(_INDENT)
    column = len(_BAR.findall(before)) - before.startswith("|")
    row_stop = min(targets.starts[row + 1], table[1])
    bars = list(_BAR.finditer(target.text, targets.starts[row], row_stop))[column:]
    if not (cell := bars and _EMPTY_CELL.match(target.text, bars[0].start())):
        return None
    return cell.start(1) if start <= cell.start(1) <= stop else None


def _first_table(prose: Prose, start: int, stop: int) -> tuple[int, int]:
    """The first table that starts in a stretch, or else nothing."""
    position = start
    while bar := _BAR.search(prose.text, position, stop):
        top, position = _extent(prose, bar.start())
        if top >= start and _RULE.search(prose.text, top, position):
            return top, position
    return start, start


def _extent(prose: Prose, offset: int) -> tuple[int, int]:
    """The line at an offset, and the lines around it as far as each has a bar."""
    text, lines = prose.text, _lines(prose.text)
    number, barless = lines.number_at(offset), lines.barless
    top, bottom = barless[bisect_left(barless, number) - 1], barless[bisect_right(barless, number)]
    stop = lines.starts[bottom] - 1
    stop -= text.endswith("\r", offset, stop)
    return max(lines.starts[top + 1], int(text.startswith(BOM))), stop


class _Lines(NamedTuple):
    starts: list[int]  # and that of one past the last
    barless: list[int]  # their numbers, with one before the first and one past the last

    def number_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1


@lru_cache(maxsize=2)  # a source and its translation, which every cell asks about
def _lines(text: str) -> _Lines:
    lines = text.split("\n")
    barless = (number for number, line in enumerate(lines) if "|" not in line)
    return _Lines([0, *accumulate(len(line) + 1 for line in lines)], [-1, *barless, len(lines)])
