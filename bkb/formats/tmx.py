"""Reading TMX 1.1 to 1.4.

Memories run to millions of units, so their fixed frame is matched by patterns, and only a segment
that holds tags is parsed into elements.
"""

import re
from collections.abc import Callable, Container
from functools import lru_cache, partial
from pathlib import Path

from xxhash import xxh3_64_intdigest

from bkb.formats import markup
from bkb.formats.dates import read_date
from bkb.formats.fitness import UNCONFIRMED, UNTRANSLATED
from bkb.formats.inline import InlineReader, is_plain
from bkb.formats.locales import NOT_IN_BOTH, declare, language_or_none, pick_pair
from bkb.formats.units import Declared, Kind, Known, Notice, Reading, Skipped, Unit
from bkb.formats.xml_units import read_xml_head, read_xml_units
from bkb.text.languages import LanguagePair

CONTEXT_PROPERTY = "x-context"  # not Trados's x-Context, which holds hashes of the neighbours
KIND_PROPERTY = "x-bkb-kind"

_BORDERS = markup.border_pattern("tu")
_LANGUAGE = r"""\s(?:xml:)?lang\s*=\s*["']([^"'<]*+)"""
_VARIANT = re.compile(
    rf"<tuv(?=[^<>]*?{_LANGUAGE})([^<>]*+)>([^<]*+(?:<(?!/?tuv\b)[^<]*+)*+)(</tuv\s*>)?"
)
_SEGMENT = re.compile(r"<seg(?:\s[^<>]*+)?(?<!/)>")
_BARE_TEXT = re.compile(r"<tuv[^<>]*+>\s*+[^<\s]")
_LEVEL_PROPERTY = "x-ConfirmationLevel"
_COMMON_REFERENCE = re.compile("&(?:lt|gt|amp|quot|apos);")
_PROPERTY = re.compile(
    r"""<prop(?=\s)[^<>]*?\btype\s*=\s*["']"""
    rf"""({CONTEXT_PROPERTY}|{KIND_PROPERTY}|{_LEVEL_PROPERTY})["'][^<>]*+>([^<]*+)"""
)
_SOURCE_LANGUAGE = re.compile(r"""\ssrclang\s*=\s*["']([^"'<]*)""")
_MACHINE = "MT!"  # the author that CAT tools give to machine translation
_UNCONFIRMED_LEVELS = ("Draft", "Rejected")  # as Trados exports them
_DROPPED = "Control characters, which XML forbids, are left out from here on."

_Picker = Callable[[tuple[str, ...]], tuple[int, int] | None]


def read_units(path: Path, wanted: LanguagePair, known: Container[int]) -> Reading:
    @lru_cache(maxsize=1024)
    def pick(codes: tuple[str, ...]) -> tuple[int, int] | None:
        return pick_pair([language_or_none(code) for code in codes], wanted)

    return read_xml_units(path, _BORDERS, partial(_read_unit, pick, known))


def declared_languages(path: Path) -> Declared:
    head = read_xml_head(path)
    source = _SOURCE_LANGUAGE.search(head)
    found = (language_or_none(variant[1]) for variant in _VARIANT.finditer(head))
    return declare(language_or_none(source and source[1]), found)


def _read_unit(pick: _Picker, known: Container[int], text: str, line: int) -> Reading:
    digest = xxh3_64_intdigest(text.encode(errors="surrogatepass")) >> 1  # fits a signed integer
    return iter([Known(line, digest)]) if digest in known else _read_new(pick, text, line, digest)


def _read_new(pick: _Picker, text: str, line: int, digest: int) -> Reading:
    text = markup.without_comments(text)
    if "<seg" not in text and _BARE_TEXT.search(text):
        digest = 0  # a unit that gives a notice is read each time
        yield Notice(line, "The file is not valid TMX: it has text outside <seg>.")
    variants = _VARIANT.findall(text)
    chosen = pick(tuple([variant[0] for variant in variants]))
    if chosen is None:
        yield Skipped(line, NOT_IN_BOTH if variants else UNTRANSLATED)
        return
    _, _, source, source_end = variants[chosen[0]]
    _, attributes, target, target_end = variants[chosen[1]]
    if not (source_end and target_end):
        yield Skipped(line, UNTRANSLATED if attributes.endswith("/") else markup.ILL_FORMED)
        return
    is_bare = text.startswith("<tu>") and attributes.count("=") == 1 and "<prop" not in text
    for item in _decoded(_segment(source), _segment(target), line, digest):
        yield item if is_bare or not isinstance(item, Unit) else _described(item, text, attributes)


def _decoded(source: str, target: str, line: int, digest: int) -> list[Unit | Skipped | Notice]:
    if is_plain(_COMMON_REFERENCE.sub("", f"{source} {target}")):
        return [Unit(markup.unescape(source), markup.unescape(target), line, digest=digest)]
    reader = InlineReader()
    source, target = (reader.read(raw, markup.parse(raw)).text for raw in (source, target))
    if reader.is_ill_formed:
        return [Skipped(line, markup.ILL_FORMED)]
    if reader.dropped_characters:
        return [Notice(line, _DROPPED), Unit(source, target, line, codes=reader.codes())]
    return [Unit(source, target, line, codes=reader.codes(), digest=digest)]


def _segment(variant: str) -> str:
    """The content of a <tuv>'s <seg>. An unclosed one keeps its tag, and so proves ill-formed."""
    opening = _SEGMENT.search(variant)
    if opening is None:
        return "" if "<" in variant else variant
    stop = variant.rfind("</seg")
    return variant[opening.end() : stop] if stop >= opening.end() else variant


def _described(unit: Unit, text: str, target_attributes: str) -> Unit | Skipped:
    """The unit with what its attributes and properties say of it."""
    attributes = markup.read_attributes(text[: text.find(">")] + target_attributes)
    properties = dict(_PROPERTY.findall(text))
    is_machine = attributes.get("changeid", attributes.get("creationid")) == _MACHINE
    if is_machine or properties.get(_LEVEL_PROPERTY, "").startswith(_UNCONFIRMED_LEVELS):
        return Skipped(unit.line, UNCONFIRMED)
    date = read_date(attributes.get("changedate")) or read_date(attributes.get("creationdate"))
    kind = Kind.TERM if properties.get(KIND_PROPERTY) == Kind.TERM else Kind.EXAMPLE
    context = markup.unescape(properties.get(CONTEXT_PROPERTY, ""))
    return Unit(unit.source, unit.target, unit.line, context, date, unit.codes, kind, unit.digest)
