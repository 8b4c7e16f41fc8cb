"""Reading TBX 2 and 3 termbases."""

import re
from collections import defaultdict
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from bkb.formats import markup
from bkb.formats.inline import InlineReader
from bkb.formats.limits import MAX_SYNONYMS
from bkb.formats.locales import NOT_IN_BOTH, declare, language_or_none, pick_pair
from bkb.formats.markup import Element
from bkb.formats.units import Declared, Kind, Reading, Skipped, Unit
from bkb.formats.xml_units import read_xml_head, read_xml_units
from bkb.text.codes import without_codes
from bkb.text.languages import Language, LanguagePair

_BORDERS = markup.border_pattern("termEntry|conceptEntry")
_LANGUAGE = r"""[^<>]*?\sxml:lang\s*=\s*["']([^"'<]*)"""
_SOURCE_LANGUAGE = re.compile(rf"<(?:martif|tbx)\b{_LANGUAGE}")
_SECTION_LANGUAGE = re.compile(rf"<langSe[tc]\b{_LANGUAGE}")
_STATUS_ELEMENTS = ("termNote", "termStatus", "administrativeStatus", "normativeAuthorization")
_FREE_TEXT = ("usageNote", "transferComment")  # types of note that may start with any word
_UNWANTED = ("deprecated", "superseded", "notrecommended", "obsolete", "forbidden")


class _Term(NamedTuple):
    text: str
    is_preferred: bool
    is_unwanted: bool


def read_units(path: Path, wanted: LanguagePair) -> Reading:
    return read_xml_units(path, _BORDERS, partial(_read_concept, wanted))


def declared_languages(path: Path) -> Declared:
    head = read_xml_head(path)
    source = _SOURCE_LANGUAGE.search(head)
    found = map(language_or_none, _SECTION_LANGUAGE.findall(head))
    return declare(language_or_none(source and source[1]), found)


def _read_concept(wanted: LanguagePair, text: str, line: int) -> Reading:
    """Every source term with every target term that may be used, the preferred one first."""
    reader = InlineReader()
    terms: defaultdict[Language | None, list[_Term]] = defaultdict(list)
    for section in markup.parse(text).descendants("langSet", "langSec"):
        for group in section.descendants("tig", "ntig", "termSec"):
            if term := _read_term(text, group, reader):
                terms[language_or_none(section.attributes().get("xml:lang"))].append(term)
    chosen = pick_pair(list(terms), wanted)
    if reader.is_ill_formed or chosen is None:
        yield Skipped(line, markup.ILL_FORMED if reader.is_ill_formed else NOT_IN_BOTH)
        return
    sources, targets = (list(terms.values())[index] for index in chosen)
    usable = sorted(
        (each for each in targets if not each.is_unwanted), key=lambda each: not each.is_preferred
    )
    if not usable:
        yield Skipped(line, "deprecated")
    elif max(len(sources), len(usable)) > MAX_SYNONYMS:
        yield Skipped(line, f"over {MAX_SYNONYMS} synonyms")
    else:
        for source, target in product(sources, usable):
            yield Unit(source.text, target.text, line, kind=Kind.TERM)


def _read_term(text: str, group: Element, reader: InlineReader) -> _Term | None:
    element = next(group.descendants("term"), None)
    term = " ".join(without_codes(reader.read(text, element).text).split()) if element else ""
    statuses = [
        text[note.inner_start : note.inner_stop].strip().lower()
        for note in group.descendants(*_STATUS_ELEMENTS)
        if note.attributes().get("type") not in _FREE_TEXT
    ]
    is_preferred = any(status.startswith("preferred") for status in statuses)
    is_unwanted = any(status.startswith(_UNWANTED) for status in statuses)
    return _Term(term, is_preferred, is_unwanted) if term else None
