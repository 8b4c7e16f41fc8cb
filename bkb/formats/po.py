"""gettext catalogs."""

import re
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bkb.errors import BkbError
from bkb.formats.document import Status
from bkb.formats.files import declared_encoding
from bkb.formats.fitness import MERGE_CONFLICT, state_of
from bkb.formats.lines import BOM, line_end_of
from bkb.formats.locales import language_in_path, language_or_none
from bkb.formats.plurals import PluralForms, read_plural_forms
from bkb.formats.po_flags import (
    FUZZY,
    LINE,
    LINE_START,
    denies_format,
    read_flags,
    with_fuzzy,
    without_fuzzy,
)
from bkb.formats.segments import (
    Passage,
    Plural,
    Segment,
    missing_passage,
    read_passage,
    unreadable_segment,
)
from bkb.formats.syntax import HEAD_ENTRIES, Entry, Syntax, confirms_the_rest
from bkb.formats.units import Declared
from bkb.text.codes import without_codes
from bkb.text.languages import parse_language

ENCODING_DECLARATION = (
    rb"Content-Type:[^\n]*?charset=(?!CHARSET|(?i:ascii|us-ascii|utf-?16))([\w.:-]+)"
)
MALFORMED = "a quote, an escape or a keyword is out of place"

_INDENT = rf"[ \t{BOM}]*+"
# Comments, then either obsolete lines or the fields. A blank line ends those, unless more follow.
_MORE_FIELDS = (
    rf'(?:(?:\s*+(?=msgstr|msgid_plural|")|{_INDENT}(?![#\r\n]|msgid\b|msgctxt)){LINE})*+'
)
_ENTRY = re.compile(
    rf"(?=[\s\S])(?:(?!{_INDENT}(?:msgid|msgctxt|msgstr|#~)){LINE})*+"
    rf"(?:(?:{_INDENT}#~{LINE})++"
    rf"|(?:{_INDENT}msgctxt{LINE}?{_MORE_FIELDS})?"
    rf"(?:{_INDENT}msg(?:id|str){LINE}?{_MORE_FIELDS})?)"
)
_FIELD = re.compile(
    rf"{LINE_START}[ \t]*+(msgctxt|msgid_plural|msgid|msgstr)(?:\s*+\[ *(\d{{1,2}}) *\])?\s*+"
    r'"([^\r\n]*+(?:\s++"[^\r\n]*+)*+)'
)
_BYTES = r"(?:\\[0-3]?[0-7]{1,2}|\\x[0-9A-Fa-f]{1,2})+"
_ESCAPE = re.compile(rf'{_BYTES}|\\[abfnrtv"\\]|"\s*"')
_WELL_FORMED = re.compile(rf'(?:[^"\\\r\n]++|{_ESCAPE.pattern})*+"')
_MSGCAT_CONFLICT = "#-#-#-#-#"
_LETTERS = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))
_SPELLINGS = str.maketrans({meaning: "\\" + letter for letter, meaning in _LETTERS.items()})


class Field(NamedTuple):
    keyword: str
    form: int
    value: Passage
    stop: int  # after the closing quote, if there is one


class Header(NamedTuple):
    languages: Declared
    plural_forms: PluralForms
    encoding: str  # of bytes that are given as escapes


def syntax_for(path: Path, head: str) -> "PoSyntax":
    for found in islice(_ENTRY.finditer(head), HEAD_ENTRIES):
        if fields := read_fields(found[0])[0]:
            return PoSyntax(read_header(fields[1].value.text if is_header(fields) else "", path))
    return PoSyntax(read_header("", path))


def is_header(fields: list[Field]) -> bool:
    """An empty msgid makes a header only without a context."""
    keywords = [field.keyword for field in fields[:2]]
    return keywords == ["msgid", "msgstr"] and not fields[0].value.text


def read_header(text: str, path: Path) -> Header:
    lines = (line.partition(":") for line in text.split("\n"))
    values = {name.strip().lower(): value.strip() for name, _, value in lines}
    source = language_or_none(values.get("x-source-language"))
    target = language_or_none(values.get("language")) or language_in_path(path)
    return Header(
        Declared(source or parse_language("en"), (target,) if target else (), source is None),
        read_plural_forms(values.get("plural-forms", ""), target),
        _encoding(text),
    )


@dataclass(frozen=True)
class PoSyntax(Syntax[None]):
    header: Header

    def first_scope(self) -> None:
        return None

    def languages(self, scope: None) -> Declared:
        return self.header.languages

    def split(self, text: str) -> list[str]:
        return split_entries(text)

    def read(self, text: str, scope: None) -> Entry[None]:
        fields, is_well_formed = read_fields(text, self.header.encoding)
        values = {field.keyword: field.value for field in fields}
        if fields and "msgid" not in values:
            return Entry(text, [unreadable_segment(fields[0].value.start, MALFORMED)], None, None)
        if not fields or not values["msgid"].text:
            return Entry(text, (), None, None)
        targets = [(field.form, field.value) for field in fields if field.keyword == "msgstr"]
        context = values["msgctxt"].text if "msgctxt" in values else ""
        flags = read_flags(text)
        many = values.get("msgid_plural")
        forms = list(range(len(targets) if many and targets else 1))
        fault = "" if is_well_formed and [form for form, _ in targets] == forms else MALFORMED
        singular, for_many_numbers = self.header.plural_forms
        is_no_format = denies_format(flags)
        segments = []
        for form, target in targets or [(0, missing_passage(fields[-1].stop))]:
            source, plural = values["msgid"], None
            if many:
                source = source if form == singular else many
                plural = Plural(form, many.text, form not in for_many_numbers)
            state = state_of(source.text, target.text, FUZZY in flags, self.header.languages)
            own_fault = MERGE_CONFLICT if _MSGCAT_CONFLICT in target.text else fault
            segment = Segment(source, target, state, context, plural, own_fault)
            segments.append(segment._replace(has_placeholders=False) if is_no_format else segment)
        return Entry(text, segments, None, None)

    def escape(self, entry: Entry[None], number: int, offset: int, text: str) -> str:
        return _escape(text)

    def with_target(self, entry: Entry[None], number: int, target: str) -> str:
        text, old = entry.text, entry.segments[number].target
        line_end = line_end_of(text)
        if not old.exists:
            return (
                f"{text[: old.start]}{line_end}msgstr {quote(target, line_end)}{text[old.stop :]}"
            )
        if target == old.text and not entry.segments[number].fault:
            return text
        stop = old.stop + text.startswith('"', old.stop)
        return text[: old.start - 1] + quote(target, line_end) + text[stop:]

    def with_status(self, entry: Entry[None], number: int, status: Status) -> str:
        if status is Status.NEEDS_REVIEW:
            return with_fuzzy(entry.text)
        return without_fuzzy(entry.text) if confirms_the_rest(entry, number) else entry.text


def split_entries(text: str) -> list[str]:
    return _ENTRY.findall(text)


def read_fields(text: str, encoding: str = "utf-8") -> tuple[list[Field], bool]:
    """An entry's fields, as far as they can be made out, and whether all is in order."""
    fields: list[Field] = []
    is_well_formed = True
    for found in _FIELD.finditer(text):
        keyword, form, raw = found.groups()
        start = found.start(3)
        if fields and text[fields[-1].stop : found.start()].strip():
            is_well_formed = False
        if raw.find('"') == len(raw) - 1 >= 0 and "\\" not in raw:  # as most are: nothing to decode
            stop = start + len(raw)
            value = Passage(raw[:-1], start, stop - 1)
        else:
            raw = raw.rstrip(" \t") if raw.rstrip(" \t").endswith('"') else raw
            stop = start + len(raw)
            is_well_formed &= bool(_WELL_FORMED.fullmatch(raw))
            meaning = partial(_meaning, encoding)
            value = read_passage(text, start, stop - raw.endswith('"'), _ESCAPE, meaning)
        fields.append(Field(keyword, int(form or 0), value, stop))
    return fields, is_well_formed and not (fields and text[fields[-1].stop :].strip())


def quote(text: str, line_end: str) -> str:
    """A quoted string, broken after each newline as gettext does."""
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    return line_end.join(
        f'"{_escape(line)}"' for line in (["", *lines] if len(lines) > 1 else [text])
    )


def _escape(text: str) -> str:
    return without_codes(text).translate(_SPELLINGS)


def _encoding(header: str) -> str:
    """An editor has decoded the text already, so a charset that is unknown here does no harm."""
    try:
        return declared_encoding(header.encode(errors="replace"), ENCODING_DECLARATION)
    except BkbError:
        return "utf-8"


def _meaning(encoding: str, escape: str) -> str:
    if escape[0] == '"':
        return ""
    if escape[1] in _LETTERS:
        return _LETTERS[escape[1]]
    numbers = escape.split("\\")[1:]
    octets = bytes(int(each[1:], 16) if each[0] == "x" else int(each, 8) for each in numbers)
    return octets.decode(encoding, "replace")
