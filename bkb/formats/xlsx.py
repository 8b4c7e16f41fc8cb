"""Reading spreadsheets."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from bkb.errors import BkbError
from bkb.formats.columns import Hints, Layout, Row, find_layout, is_fuzzy, layout_from_header
from bkb.formats.fitness import UNCONFIRMED
from bkb.formats.locales import direction, oriented
from bkb.formats.syntax import HEAD_ENTRIES
from bkb.formats.units import Declared, Notice, Reading, Skipped, Unit
from bkb.text.languages import LanguagePair


def read_units(path: Path, wanted: LanguagePair, hints: Hints) -> Reading:
    """Read every sheet whose header names the wanted columns, or else the first sheet."""
    sheets = dict(_sheets(path, hints))
    layouts = {
        name: layout
        for name, rows in sheets.items()
        if (layout := layout_from_header(rows[:HEAD_ENTRIES], hints))
        and direction(layout.languages, wanted)
    }
    if not layouts:
        layouts = {
            name: find_layout(rows[:HEAD_ENTRIES], hints)
            for name, rows in islice(sheets.items(), 1)
        }
    for name, rows in sheets.items():
        if name in layouts:
            yield from _read_rows(rows, layouts[name], wanted)
        else:
            yield Notice(1, f"The sheet {name!r} was left out: it does not name both languages.")


def declared_languages(path: Path, hints: Hints) -> Declared:
    layouts = (layout_from_header(rows, hints) for _, rows in _sheets(path, hints, HEAD_ENTRIES))
    return next((layout.languages for layout in layouts if layout), hints.named)


def _sheets(
    path: Path, hints: Hints, row_limit: int | None = None
) -> Iterator[tuple[str, list[Row]]]:
    """The sheet that was asked for, or else all that are visible and not empty."""
    chosen = hints.glossary and hints.glossary.sheet
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if chosen and chosen not in book.sheet_names:
                raise BkbError(
                    f"it has no sheet {chosen!r}. Name one of: {', '.join(book.sheet_names)}."
                )
            visible = (
                each.name
                for each in book.sheets_metadata
                if each.visible == SheetVisibleEnum.Visible
            )
            for name in [chosen] if chosen else visible:
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                if rows := sheet.to_python(skip_empty_area=False, nrows=row_limit):
                    yield name, [[_text(value) for value in row] for row in rows]
    except CalamineError as error:
        raise BkbError(f"it is damaged or locked ({error}). Save it again as xlsx.") from error


def _read_rows(rows: list[Row], layout: Layout, wanted: LanguagePair) -> Reading:
    way = direction(layout.languages, wanted)
    for line, row in enumerate(rows[layout.first_row :], start=layout.first_row + 1):
        columns = (layout.source, layout.target, layout.context, layout.fuzzy)
        source, target, context, fuzzy = (
            "" if n is None or n >= len(row) else row[n] for n in columns
        )
        if not source:
            continue
        if is_fuzzy(fuzzy):
            yield Skipped(line, UNCONFIRMED)
        else:
            yield oriented(Unit(source, target, line, context), layout.languages, way)


def _text(value: object) -> str:
    is_whole = isinstance(value, float) and value.is_integer()
    return f"{value:.0f}" if is_whole else str(value).strip().replace("\r\n", "\n")
