"""XLIFF 1.2 and 2.x."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from bkb.errors import BkbError
from bkb.formats import markup, xliff_status
from bkb.formats.document import Status
from bkb.formats.fitness import expects_changes, is_blank
from bkb.formats.inline import InlineReader, original_data, spell, spell_at, tags_in
from bkb.formats.limits import MAX_XML_DEPTH, TOO_DEEP
from bkb.formats.lines import line_end_of
from bkb.formats.locales import language_or_none
from bkb.formats.segments import Segment, State, missing_passage, unreadable_segment
from bkb.formats.syntax import Entry, Syntax, confirms_the_rest
from bkb.formats.units import Declared
from bkb.formats.xliff_slots import Slot, find_slots, with_target_element
from bkb.text.codes import MARKER, Role, read_marker

_PREFIX = r"(?:[\w.-]++:)?"
_BORDERS = markup.border_pattern(
    rf"{_PREFIX}(?:trans-unit|unit|group|file|header|body|xliff)|/{_PREFIX}group"
)
_UNIT = re.compile(rf"<{_PREFIX}(?:trans-)?unit\b")
_END = re.compile(rf"</{_PREFIX}xliff\b")
_GROUP_END = re.compile(rf"</{_PREFIX}group\b")


class Scope(NamedTuple):
    languages: Declared
    locks: tuple[bool, ...]  # for the file and each open group: whether it is not to be translated


def syntax_for(head: str) -> "XliffSyntax":
    root = next((found for found in _BORDERS.finditer(head) if found.lastindex), None)
    markup.refuse_entities(head[: root.start()] if root else head)
    return XliffSyntax()


@dataclass(frozen=True)
class XliffSyntax(Syntax[Scope]):
    def first_scope(self) -> Scope:
        return Scope(Declared(), (False,))

    def languages(self, scope: Scope) -> Declared:
        return scope.languages

    def split(self, text: str) -> list[str]:
        return markup.split_before(_BORDERS, text)

    def read(self, text: str, scope: Scope) -> Entry[Scope]:
        if not _UNIT.match(text):
            return Entry(text, (), scope, _scope_after(text, scope))
        try:
            segments = [segment for _, segment in _read_unit(text, scope)]
        except markup.TooDeepError:
            segments = [unreadable_segment(0, TOO_DEEP)]
        return Entry(text, segments, scope, scope)

    def can_end_with(self, text: str) -> bool:
        return bool(_END.search(text))

    def escape(self, entry: Entry[Scope], number: int, offset: int, text: str) -> str:
        spelt = spell(text, _tags(entry, number), line_end_of(entry.text))
        return spell_at(entry.text[entry.segments[number].target.start : offset], spelt)

    def with_target(self, entry: Entry[Scope], number: int, target: str) -> str:
        segment = entry.segments[number]
        if segment.target.exists and segment.target.text == target and not segment.fault:
            return entry.text
        tags = _tags(entry, number)
        content = spell(_well_nested(target, tags), tags, line_end_of(entry.text))
        text = entry.text
        # A segment may lack both the unit's <target> and its own <mrk> in that.
        while (slot := _slot(text, entry.scope, number)).target is None:
            text = with_target_element(text, slot)
        return markup.with_content(text, slot.target, content)

    def with_status(self, entry: Entry[Scope], number: int, status: Status) -> str:
        slot = _slot(entry.text, entry.scope, number)
        is_shared = xliff_status.is_shared(slot)
        if status is Status.CONFIRMED and is_shared and not confirms_the_rest(entry, number):
            return entry.text
        return xliff_status.with_status(entry.text, slot, status)


def _scope_after(text: str, scope: Scope) -> Scope:
    if _GROUP_END.match(text):
        return Scope(scope.languages, scope.locks[:-1] or scope.locks)
    tag = markup.first_tag(text)
    if tag is None:
        return scope
    attributes = tag.attributes()
    if tag.name == "group" and not tag.is_self_closed:
        if len(scope.locks) > MAX_XML_DEPTH:
            raise BkbError(f"its groups make {TOO_DEEP}. Export the file again.")
        return Scope(scope.languages, (*scope.locks, _is_locked(attributes, scope.locks[-1])))
    if tag.name not in ("xliff", "file"):
        return scope
    source = attributes.get("source-language", attributes.get("srcLang"))
    target = attributes.get("target-language", attributes.get("trgLang"))
    languages = _declared(source, target) if source or target else scope.languages
    return Scope(languages, (_is_locked(attributes, False),))


@lru_cache(maxsize=256)
def _declared(source: str | None, target: str | None) -> Declared:
    language = language_or_none(target)
    return Declared(language_or_none(source), (language,) if language else ())


def _is_locked(attributes: dict[str, str], is_inherited: bool) -> bool:
    return attributes["translate"] == "no" if "translate" in attributes else is_inherited


def _read_unit(text: str, scope: Scope) -> list[tuple[Slot, Segment]]:
    root = markup.parse(text)
    # Where the unit's own tag is half-typed, its children are the root's.
    unit = root.children[0] if root.children and root.children[0].start == 0 else root
    attributes, data = unit.attributes(), original_data(text, unit)
    return [
        (slot, segment)
        for slot in find_slots(text, unit)
        if not is_blank((segment := _segment(text, slot, attributes, data, scope)).source.text)
    ]


def _slot(text: str, scope: Scope, number: int) -> Slot:
    return _read_unit(text, scope)[number][0]


def _segment(
    text: str, slot: Slot, unit: dict[str, str], data: dict[str, str], scope: Scope
) -> Segment:
    reader = InlineReader(data)
    source = reader.read(text, slot.source)
    target = missing_passage(slot.target.start if slot.target else slot.source.stop)
    if slot.target and not slot.target.is_self_closed:
        target = reader.read(text, slot.target)
    marks = xliff_status.read_marks(text, slot, unit)
    if marks.is_locked or _is_locked(unit, scope.locks[-1]):
        state = State.LOCKED
    elif is_blank(target.text):
        state = State.OPEN
    elif marks.is_confirmed is None:
        is_copy = source.text == target.text and expects_changes(scope.languages)
        state = State.DRAFT if is_copy else State.TRANSLATED
    else:
        state = State.TRANSLATED if marks.is_confirmed else State.DRAFT
    context = unit.get("resname") or unit.get("name", "")
    fault = markup.ILL_FORMED if reader.is_ill_formed else ""
    return Segment(source, target, state, context, None, fault, reader.codes(), marks.date)


def _tags(entry: Entry[Scope], number: int) -> dict[str, str]:
    segment = entry.segments[number]
    return tags_in(entry.text, segment.source) | tags_in(entry.text, segment.target)


def _well_nested(text: str, tags: dict[str, str]) -> str:
    """The text without those ends of <g> and <pc> that would make the XML ill-formed."""
    unclosed: list[tuple[int, int]] = []
    stray = set()
    for found in MARKER.finditer(text):
        tag = tags.get(found[0], "/>")
        number, role = read_marker(found[0])
        if role is Role.OPENING and not tag.endswith("/>") and "</" not in tag:
            unclosed.append((number, found.start()))
        elif tag.startswith("</") and unclosed and unclosed[-1][0] == number:
            unclosed.pop()
        elif tag.startswith("</"):
            stray.add(found.start())
    stray.update(start for _, start in unclosed)
    return MARKER.sub(lambda found: "" if found.start() in stray else found[0], text)
