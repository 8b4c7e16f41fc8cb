"""Finding a table's source and target columns, in a spreadsheet or in delimited text."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

from bkb.errors import BkbError
from bkb.formats.headings import Heading, read_headings
from bkb.formats.locales import declare, pick_pair
from bkb.formats.units import Declared, Glossary
from bkb.text.languages import LanguagePair

Row = Sequence[str]


class Hints(NamedTuple):
    """What is known of a table before looking at it."""

    named: Declared  # by the file's name
    wanted: LanguagePair | None
    glossary: Glossary | None

    @property
    def pair(self) -> LanguagePair | None:
        source, target = self.named.source, self.named.target
        return self.wanted or (LanguagePair(source, target) if source and target else None)


class Layout(NamedTuple):
    source: int
    target: int
    languages: Declared
    first_row: int = 0  # those before it are the header and titles
    width: int | None = None  # of the header
    context: int | None = None
    fuzzy: int | None = None


def find_layout(rows: Sequence[Row], hints: Hints) -> Layout:
    """The layout of a table that starts with these rows."""
    columns = hints.glossary and hints.glossary.columns
    layout = layout_from_header(rows, hints)
    return layout or (
        _numbered_layout(rows, hints, columns) if columns else _bare_layout(rows, hints)
    )


def layout_from_header(rows: Sequence[Row], hints: Hints) -> Layout | None:
    """The layout that a row among these spells out, if one does."""
    columns = hints.glossary and hints.glossary.columns
    return _layout_from_names(rows, columns) if columns else _layout_from_headings(rows, hints)


def is_fuzzy(cell: str) -> bool:
    return cell.strip().lower() in ("true", "yes", "1", "fuzzy")


def _layout_from_headings(rows: Sequence[Row], hints: Hints) -> Layout | None:
    pair = hints.pair
    for rank, (number, row) in enumerate(_wide_rows(rows)):
        headings = read_headings(row, pair)
        columns = _wanted_columns(headings, pair)
        # Words such as "to" and "zu" are language codes too, so other languages need more proof.
        if columns is None and (rank == 0 or pair is None):
            columns = _other_columns(headings, pair, rank == 0 and pair is None)
        if columns:
            return _headed_layout(headings, columns, number, hints.named)
    return None


def _wanted_columns(headings: list[Heading], pair: LanguagePair | None) -> tuple[int, int] | None:
    """The columns headed by the pair's languages, or by Source and Target."""
    languages = [heading.language for heading in headings]
    if pair and (picked := pick_pair(languages, pair)):
        return picked
    roles = [heading.role for heading in headings]
    # "English, Translation" and "Source, German" name one side by its language alone.
    unassigned = [n for n, heading in enumerate(headings) if heading.language and not heading.role]
    sides = [roles.index(role) if role in roles else None for role in ("source", "target")]
    if sides.count(None) == 1 and len(unassigned) == 1:
        sides[sides.index(None)] = unassigned[0]
    source, target = sides
    return None if source is None or target is None else (source, target)


def _other_columns(
    headings: list[Heading], pair: LanguagePair | None, takes_any: bool
) -> tuple[int, int] | None:
    """The first two columns headed by different languages."""
    languages = [heading.language for heading in headings]
    distinct = [language for language in dict.fromkeys(languages) if language]
    familiar = {"en", *(language.code for language in pair or ())}
    if len(distinct) > 1 and (takes_any or any(each.code in familiar for each in distinct)):
        return languages.index(distinct[0]), languages.index(distinct[1])
    return None


def _wide_rows(rows: Sequence[Row]) -> list[tuple[int, Row]]:
    """The rows that could be a header or a pair, with their numbers."""
    return [(n, row) for n, row in enumerate(rows) if sum(bool(cell.strip()) for cell in row) > 1]


def _headed_layout(
    headings: list[Heading], columns: tuple[int, int], row: int, named: Declared
) -> Layout:
    source, target = (headings[column].language for column in columns)
    if source and target:
        languages = declare(source, [source, target, *(each.language for each in headings)])
    else:
        languages = Declared(source or named.source, (target,) if target else named.targets)
    roles = [heading.role for heading in headings]
    extras = (roles.index(role) if role in roles else None for role in ("context", "fuzzy"))
    return Layout(*columns, languages, row + 1, len(headings), *extras)


def _bare_layout(rows: Sequence[Row], hints: Hints) -> Layout:
    """Without a header, the first two columns of words."""
    cells = (cell for row in rows if len(row) > 1 for cell in enumerate(row))
    worded = sorted({column for column, text in cells if any(map(str.isalpha, text))})
    for number, row in _wide_rows(rows)[:1]:
        is_unclear = _is_half_header(row, hints.pair) or (len(worded) > 2 and not hints.glossary)
        if is_unclear and not hints.named.source:
            raise BkbError(
                f"line {number + 1} does not say which columns are the source and the target. "
                "Head them with their language codes, such as en and de."
            )
    source = worded[0] if worded else 0
    return Layout(source, worded[1] if len(worded) > 1 else source + 1, hints.named)


def _is_half_header(row: Row, pair: LanguagePair | None) -> bool:
    """Whether the row names just one language of the pair."""
    languages = (heading.language for heading in read_headings(row, pair))
    return sum(bool(each and pair and each.closest(pair)) for each in languages) == 1


def _layout_from_names(rows: Sequence[Row], columns: tuple[str, str]) -> Layout | None:
    source, target = (name.strip().casefold() for name in columns)
    for number, row in enumerate(rows):
        cells = [cell.strip().casefold() for cell in row]
        if source in cells and target in cells:
            return Layout(cells.index(source), cells.index(target), Declared(), number + 1)
    return None


def _numbered_layout(rows: Sequence[Row], hints: Hints, columns: tuple[str, str]) -> Layout:
    header = _layout_from_headings(rows, hints)
    first, second = map(_column_number, columns)
    return Layout(first, second, Declared(), header.first_row if header else 0)


def _column_number(name: str) -> int:
    if name.isdecimal() and int(name) > 0:
        return int(name) - 1
    if len(name) == 1 and name.lower() in ascii_lowercase:
        return ascii_lowercase.index(name.lower())
    raise BkbError(f"it has no column {name!r}. Give a heading, a letter or a number from 1.")
