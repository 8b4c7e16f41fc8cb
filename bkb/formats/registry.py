"""Which format a file has, by its name, and so how it is read and opened."""

import re
from collections.abc import Callable, Container
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from bkb.errors import BkbError
from bkb.formats import delimited, markup, mo, po, tbx, tmx, xliff, xlsx
from bkb.formats.columns import Hints
from bkb.formats.document import Document
from bkb.formats.editing import open_entries
from bkb.formats.files import blaming, encoding_of, open_text, suffix_of
from bkb.formats.fitness import vetted
from bkb.formats.locales import pair_in_name
from bkb.formats.streaming import read_languages, read_segments
from bkb.formats.syntax import Syntax
from bkb.formats.units import Declared, Glossary, Kind, Reading, Unit
from bkb.text.codes import without_codes
from bkb.text.languages import LanguagePair

_XLIFF = {".xlf", ".xliff", ".sdlxliff", ".mqxliff"}
_OMEGAT = {".tab", ".utf8"}
_SPREADSHEETS = {".xlsx", ".xlsm", ".xls", ".ods"}
_TABLES = {".csv", ".tsv"}
_DOCUMENTS = {".po", *_TABLES, *_XLIFF}
_READERS = {".tmx": tmx, ".tbx": tbx, ".mo": mo, ".gmo": mo}
_GLOSSARY_NAME = re.compile(
    r"glossar|termbase|terminolog|(?<![a-z])terms(?:[._-][a-z_-]{5,11})?\.\w+$"
)

SUFFIXES = frozenset({*_DOCUMENTS, *_OMEGAT, *_SPREADSHEETS, *_READERS})


class TextFormat(NamedTuple):
    syntax_for: Callable[[str], Syntax[Any]]
    encoding_declaration: bytes | None = None


def is_memory(path: Path) -> bool:
    """Whether the name is that of a memory or a glossary that `read_units` can read."""
    return suffix_of(path) in SUFFIXES or _is_omegat_glossary(path)


def is_document(path: Path) -> bool:
    """Whether the name is that of a bilingual file that `open_document` can open."""
    return path.suffix.lower() in _DOCUMENTS


def is_table(path: Path) -> bool:
    """Whether the name is that of a document with a column for each language."""
    return path.suffix.lower() in _TABLES


def read_units(
    path: Path,
    languages: LanguagePair,
    glossary: Glossary | None = None,
    known: Container[int] = (),
) -> Reading:
    """Stream a file's translations in the given direction, and what was left out and why.

    Units whose digests are `known` come as `Known`, which is much quicker.
    """
    glossary = glossary or _implied_glossary(path)
    with blaming(path):
        reading = _read(path, languages, glossary, known)
        if glossary:
            reading = (_as_term(item) if isinstance(item, Unit) else item for item in reading)
        yield from vetted(reading, languages)


def declared_languages(path: Path) -> Declared:
    """The languages that a file's head or name gives; none if it cannot be read."""
    suffix = suffix_of(path)
    try:
        with blaming(path):
            if suffix in _READERS:
                declared: Declared = _READERS[suffix].declared_languages(path)
                return declared
            if suffix in _SPREADSHEETS:
                return xlsx.declared_languages(path, Hints(pair_in_name(path), None, None))
            syntax_for, declaration = text_format(path, None, _implied_glossary(path))
            with open_text(path, encoding_of(path, declaration)) as file:
                return read_languages(file, syntax_for)
    except BkbError:
        return Declared()


def open_document(path: Path, text: str, languages: LanguagePair | None = None) -> Document:
    """Open a text as the format of its path.

    `languages` chooses among a table's columns, and is written where XLIFF 2 needs it.
    """
    with blaming(path):
        return open_entries(text, text_format(path, languages, None).syntax_for)


def text_format(path: Path, wanted: LanguagePair | None, glossary: Glossary | None) -> TextFormat:
    suffix = suffix_of(path)
    if suffix in (".po", ".pot"):
        return TextFormat(partial(po.syntax_for, path), po.ENCODING_DECLARATION)
    if suffix in _XLIFF:
        return TextFormat(partial(xliff.syntax_for, wanted), markup.ENCODING_DECLARATION)
    if suffix in (*_TABLES, ".txt", *_OMEGAT):
        hints = Hints(pair_in_name(path), wanted, glossary)
        return TextFormat(partial(delimited.syntax_for, hints, suffix == ".csv"))
    raise BkbError("its format is not known by that suffix. Use TMX, XLIFF, PO, CSV or TSV.")


def _read(
    path: Path, wanted: LanguagePair, glossary: Glossary | None, known: Container[int]
) -> Reading:
    suffix = suffix_of(path)
    if suffix == ".tmx":
        yield from tmx.read_units(path, wanted, known)
    elif suffix in _READERS:
        yield from _READERS[suffix].read_units(path, wanted)
    elif suffix in _SPREADSHEETS:
        yield from xlsx.read_units(path, wanted, Hints(pair_in_name(path), wanted, glossary))
    else:
        syntax_for, declaration = text_format(path, wanted, glossary)
        with open_text(path, encoding_of(path, declaration)) as file:
            yield from read_segments(file, syntax_for, wanted)


def _implied_glossary(path: Path) -> Glossary | None:
    is_named = suffix_of(path) in (*_TABLES, *_SPREADSHEETS) and _is_named_glossary(path)
    return Glossary() if is_named or _is_omegat_glossary(path) else None


def _is_omegat_glossary(path: Path) -> bool:
    suffix = suffix_of(path)
    return suffix in _OMEGAT or (suffix == ".txt" and _is_named_glossary(path))


def _is_named_glossary(path: Path) -> bool:
    return path.parent.name.lower() == "glossary" or bool(_GLOSSARY_NAME.search(path.name.lower()))


def _as_term(unit: Unit) -> Unit:
    source, target = (without_codes(text).strip() for text in (unit.source, unit.target))
    return unit._replace(source=source, target=target, codes="", kind=Kind.TERM)
