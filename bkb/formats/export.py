"""Writing units as TMX or TSV."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib.metadata import version
from typing import TextIO

from bkb.formats import markup
from bkb.formats.delimited import TAB, Dialect, is_formula, quoted
from bkb.formats.inline import Code, load_codes
from bkb.formats.lines import LINE_END
from bkb.formats.tmx import CONTEXT_PROPERTY, KIND_PROPERTY
from bkb.formats.units import Kind, Unit
from bkb.text.codes import MARKER, Role, marker, read_marker, without_codes
from bkb.text.languages import LanguagePair

_TSV = Dialect(TAB)


def write_tmx(units: Iterable[Unit], languages: LanguagePair, out: TextIO) -> None:
    """TMX 1.4, for a stream that encodes as UTF-8."""
    out.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="bkb" creationtoolversion="{version("bkb")}" segtype="sentence"'
        f' o-tmf="bkb" adminlang="en" srclang="{languages.source}" datatype="unknown"/>\n<body>\n'
    )
    out.writelines(_tmx_unit(unit, languages) for unit in units)
    out.write("</body>\n</tmx>\n")


def write_tsv(units: Iterable[Unit], languages: LanguagePair, out: TextIO) -> None:
    """Text without inline codes, quoted as spreadsheets expect."""
    rows = [[str(language) for language in languages]]
    rows += ([without_codes(unit.source), without_codes(unit.target)] for unit in units)
    # Such a cell would read as several rows, except in a file that quotes every cell.
    quotes_all = any(TAB in text and LINE_END.search(text) for row in rows for text in row)
    spell = quoted if quotes_all else _TSV.spell
    for row in rows:
        cells = (quoted(f"'{text}") if is_formula(text) else spell(text) for text in row)
        out.write(TAB.join(cells) + "\n")


def _tmx_unit(unit: Unit, languages: LanguagePair) -> str:
    date = ""
    if unit.date is not None:
        date = f' changedate="{datetime.fromtimestamp(unit.date, UTC):%Y%m%dT%H%M%SZ}"'
    lines = [f"<tu{date}>"]
    if unit.context:
        lines.append(f'  <prop type="{CONTEXT_PROPERTY}">{markup.escape(unit.context)}</prop>')
    if unit.kind is Kind.TERM:
        lines.append(f'  <prop type="{KIND_PROPERTY}">{unit.kind}</prop>')
    for language, text, codes in zip(
        languages, (unit.source, unit.target), load_codes(unit.codes), strict=True
    ):
        lines.append(f'  <tuv xml:lang="{language}"><seg>{_tmx_segment(text, codes)}</seg></tuv>')
    return "\n".join([*lines, "</tu>\n"])


def _tmx_segment(text: str, codes: dict[str, Code]) -> str:
    def element(found: re.Match[str]) -> str:
        number, role = read_marker(found[0])
        code = codes.get(found[0], Code("", ""))
        opening, closing = (text.find(marker(number, end)) for end in (Role.OPENING, Role.CLOSING))
        kind = markup.escape(code.type).replace('"', "&quot;")
        attributes = f' x="{number + 1}"' + (f' type="{kind}"' if kind else "")
        if role is Role.STANDALONE:
            name = "ph"
        elif not 0 <= opening < closing:  # its other end is in another segment
            name, attributes = "it", f' pos="{("begin", "end")[role]}"{attributes}'
        elif role is Role.OPENING:
            name, attributes = "bpt", f' i="{number + 1}"{attributes}'
        else:
            name, attributes = "ept", f' i="{number + 1}"'
        return f"<{name}{attributes}>{markup.escape(code.native)}</{name}>"

    return MARKER.sub(element, markup.escape(text))
