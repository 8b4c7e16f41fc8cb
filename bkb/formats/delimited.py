"""CSV, TSV and OmegaT glossaries."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from bkb.formats.columns import Hints, Layout, find_layout, is_fuzzy, layout_from_header
from bkb.formats.document import Status
from bkb.formats.fitness import is_blank, state_of
from bkb.formats.limits import MAX_CELL_LINES
from bkb.formats.lines import BOM, LINE_END
from bkb.formats.segments import Passage, Segment, missing_passage, read_passage
from bkb.formats.syntax import HEAD_ENTRIES, Entry, Syntax
from bkb.formats.units import Declared
from bkb.text.codes import without_codes

TAB = "\t"
# A spreadsheet would run such a cell as a formula, unless an apostrophe comes first.
FORMULA = r"'*[=+\-@]"

_QUOTED = rf'"(?:[^"\r\n]++|"")*+(?:(?:\r\n?|\n)(?:[^"\r\n]++|"")*+){{0,{MAX_CELL_LINES - 1}}}+"'
# TSV is as often written without quoting as with it. Quotes count there only where they have a job:
# around doubled quotes, a guarded formula, or tabs or line ends (both at once are several rows).
_HAS_JOB = rf"""(?="(?:[^"\t]*+""|"|'{FORMULA}|[^"\t\r\n]*+(?:\t[^"\r\n]*+|[\r\n][^"\t]*+)"))"""
_QUOTED_ESCAPE = re.compile(r'""|\r\n?')


class Cell(NamedTuple):
    start: int  # of its spelling, with any quotes
    stop: int
    value: Passage

    @property
    def is_quoted(self) -> bool:
        return self.value.stop != self.stop


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quotes_freely: bool = True  # whether quotes may surround a cell that needs none
    is_spaced: bool = False  # whether a space follows each delimiter, as people type it

    def split(self, text: str) -> list[str]:
        return self._row.findall(text)

    def cells(self, row: str) -> list[Cell]:
        cells: list[Cell] = []
        position = len(BOM) if row.startswith(BOM) else 0
        if '"' not in row and not self.is_spaced:  # nearly every row, and twice as quick
            for text in row[position:].rstrip("\r\n").split(self.delimiter):
                stop = position + len(text)
                cells.append(Cell(position, stop, Passage(text, position, stop)))
                position = stop + 1
            return cells
        while found := self._cell.match(row, position):
            cells.append(Cell(position, found.end(), self._value(row, found)))
            position = found.end() + 1
            if not row.startswith(self.delimiter, found.end()):
                break
        return cells

    def head(self, text: str) -> list[list[Cell]]:
        return [self.cells(row[0]) for row in islice(self._row.finditer(text), HEAD_ENTRIES)]

    def spell(self, text: str) -> str:
        """A whole cell, in quotes if it needs them."""
        if not self.quotes_freely and LINE_END.search(text):
            text = text.replace(TAB, " ")  # or it would read as several rows
        needs_quotes = text.startswith('"') or self.unquotable.search(text)
        return quoted(text) if needs_quotes else text

    @cached_property
    def unquotable(self) -> re.Pattern[str]:
        """What cannot stand in a cell without quotes."""
        quote = '"' if self.quotes_freely else ""
        return re.compile(rf"[{self.delimiter}{quote}\r\n]")

    @cached_property
    def _cell(self) -> re.Pattern[str]:
        padding = "" if self.delimiter == TAB else " *+"
        condition = "" if self.quotes_freely else _HAS_JOB
        rest = rf"[^{self.delimiter}\r\n]"
        return re.compile(rf"{padding}{condition}({_QUOTED}){padding}(?!{rest})|{rest}*+")

    @cached_property
    def _row(self) -> re.Pattern[str]:
        cell = "(?>" + self._cell.pattern.replace(f"({_QUOTED})", _QUOTED) + ")"
        return re.compile(rf"(?=[\s\S]){BOM}?{cell}(?:[{self.delimiter}]{cell})*+(?:\r\n?|\n)?")

    def _value(self, row: str, found: re.Match[str]) -> Passage:
        if found[1] is None:
            text = found[0].lstrip(" ") if self.is_spaced else found[0]
            return Passage(text, found.end() - len(text), found.end())
        start, stop = found.start(1) + 1, found.end(1) - 1
        if self.delimiter == TAB and re.match(f"\"'{FORMULA}", found[1]):
            start += 1
        return read_passage(
            row, start, stop, _QUOTED_ESCAPE, lambda raw: '"' if raw == '""' else "\n"
        )


TSV = Dialect(TAB, quotes_freely=False)
_QUOTING_TSV = Dialect(TAB)
_CSV_DIALECTS = [Dialect(delimiter) for delimiter in ";,|"]  # the semicolon wins a tie


def is_formula(text: str) -> bool:
    return bool(re.match(FORMULA, text))


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def syntax_for(hints: Hints, is_csv: bool, head: str) -> "TableSyntax":
    dialect = _find_dialect(head, hints, is_csv)
    if _is_spaced(head, dialect):
        dialect = replace(dialect, is_spaced=True)
    return TableSyntax(dialect, find_layout(_texts(dialect.head(head)), hints))


@dataclass(frozen=True)
class TableSyntax(Syntax[int]):
    """Its scope is the number of title and header rows still to come."""

    dialect: Dialect
    layout: Layout

    reach = MAX_CELL_LINES
    no_target = "without a target cell; check the separator"

    def first_scope(self) -> int:
        return self.layout.first_row

    def languages(self, scope: int) -> Declared:
        return self.layout.languages

    def split(self, text: str) -> list[str]:
        return self.dialect.split(text)

    def read(self, text: str, scope: int) -> Entry[int]:
        layout, cells = self.layout, self.dialect.cells(text)
        source = _value(cells, layout.source)
        if scope or is_blank(source.text):
            return Entry(text, (), scope, max(scope - 1, 0))
        target = _value(cells, layout.target)
        is_draft = layout.fuzzy is not None and is_fuzzy(_value(cells, layout.fuzzy).text)
        state = state_of(source.text, target.text, is_draft, layout.languages)
        context = "" if layout.context is None else _value(cells, layout.context).text
        return Entry(
            text, [Segment(source, target, state, context, None, self._fault(cells))], 0, 0
        )

    def escape(self, entry: Entry[int], number: int, offset: int, text: str) -> str:
        text = without_codes(text)
        cells = self.dialect.cells(entry.text)[self.layout.target :]
        if not cells or not (cells[0].value.text or cells[0].is_quoted):
            return self.dialect.spell(text)
        if cells[0].is_quoted:
            return text.replace('"', '""')
        # An insertion cannot put quotes around what is already typed.
        return self.dialect.unquotable.split(text, maxsplit=1)[0]

    def with_target(self, entry: Entry[int], number: int, target: str) -> str:
        return self._with_cell(entry.text, self.layout.target, without_codes(target))

    def with_status(self, entry: Entry[int], number: int, status: Status) -> str:
        if self.layout.fuzzy is None:
            return entry.text
        return self._with_cell(entry.text, self.layout.fuzzy, str(status is Status.NEEDS_REVIEW))

    def _with_cell(self, row: str, column: int, text: str) -> str:
        dialect, cells = self.dialect, self.dialect.cells(row)
        last = cells[min(column, len(cells) - 1)]
        spelt = quoted(text) if last.is_quoted and dialect.quotes_freely else dialect.spell(text)
        if column < len(cells):
            start = last.start if last.is_quoted else last.value.start
            return row[:start] + spelt + row[last.stop :]
        padding = dialect.delimiter * (column + 1 - len(cells))
        return row[: last.stop] + padding + spelt + row[last.stop :]

    def _fault(self, cells: list[Cell]) -> str:
        width = self.layout.width
        if width and len(cells) > width and any(cell.value.text.strip() for cell in cells[width:]):
            return "more cells than the header has; put text with a separator in quotes"
        if self.dialect.quotes_freely and any(_is_unclosed(cell) for cell in cells):
            return "a quote is not closed"
        return ""


def _find_dialect(head: str, hints: Hints, is_csv: bool) -> Dialect:
    """The dialect that reveals a header, or else the one that cuts the most rows alike."""
    tsv = _QUOTING_TSV if _is_all_quoted(head) else TSV
    regularity: dict[Dialect, int] = {}
    for dialect in (tsv, *_CSV_DIALECTS):
        rows = _texts(dialect.head(head))
        if layout_from_header(rows, hints):
            return dialect
        if widths := Counter(len(row) for row in rows if len(row) > 1):
            regularity[dialect] = max(widths.values())
    return max(regularity, key=regularity.__getitem__, default=Dialect(",")) if is_csv else tsv


def _is_all_quoted(head: str) -> bool:
    cells = [cell for row in _QUOTING_TSV.head(head) for cell in row if cell.value.text]
    return len(cells) > 1 and all(cell.is_quoted or cell.value.text.isdecimal() for cell in cells)


def _is_spaced(head: str, dialect: Dialect) -> bool:
    first = next((row for row in dialect.head(head) if len(row) > 1 and row[1].value.text), [])
    texts = [cell.value.text for cell in first[1:]]
    return dialect.delimiter != TAB and bool(texts) and all(text[:1] == " " for text in texts)


def _is_unclosed(cell: Cell) -> bool:
    return (
        not cell.is_quoted
        and cell.value.text.startswith('"')
        and cell.value.text.count('"') % 2 == 1
    )


def _texts(rows: list[list[Cell]]) -> list[list[str]]:
    return [[cell.value.text for cell in row] for row in rows]


def _value(cells: list[Cell], column: int) -> Passage:
    return cells[column].value if column < len(cells) else missing_passage(cells[-1].stop)
