"""Markdown tables in a translation. A table is one only when whole, so it is written at once."""

import re
from collections.abc import Mapping

import numpy as np

from bkb.assist.prose_writing import gap_before, line_before
from bkb.formats.document import Edit, apply_edits
from bkb.formats.lines import LINE_END, line_end_of
from bkb.formats.prose import Prose
from bkb.formats.prose_blocks import Opening

_BAR = re.compile(r"(?<!\\)\|")
_INDENT = " \t>"
_ROW = re.compile(rf"[{_INDENT}]*+([^\r\n]*[^\s])")
_EMPTY_CELL = re.compile(r"\| ?() *\|")
_REST_OF_TABLE = re.compile(r"[^\r\n]*+(?:\r?\n(?=[^\r\n|]*+\|)[^\r\n]*+)*+")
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
    row = source.text.count("\n", top, offset)
    lines = target.text[slice(*table)].split("\n")
    if row >= len(lines):
        return None
    before = line_before(source, offset).lstrip(_INDENT)
    column = len(_BAR.findall(before)) - before.startswith("|")
    bars = list(_BAR.finditer(lines[row]))[column:]
    if not (cell := bars and _EMPTY_CELL.match(lines[row], bars[0].start())):
        return None
    place = table[0] + sum(len(line) + 1 for line in lines[:row]) + cell.start(1)
    return place if start <= place <= stop else None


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
    text, start = prose.text, offset - len(line_before(prose, offset))
    while start > 1 and "|" in (above := line_before(prose, start - 1)):
        start -= len(above) + 1
    rows = _REST_OF_TABLE.match(text, offset)
    return start, rows.end() if rows else offset
