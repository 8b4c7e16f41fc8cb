"""XLIFF 1.2 and 2.x."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise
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
from bkb.formats.syntax import HEAD_ENTRIES, Entry, Syntax, confirms_the_rest
from bkb.formats.units import Declared
from bkb.formats.xliff_protection import Protection, is_locked, protections
from bkb.formats.xliff_slots import Slot, find_slots, with_target_element
from bkb.text.codes import MARKER, Role, read_marker
from bkb.text.languages import LanguagePair

_PREFIX = r"(?:[\w.-]++:)?"
_BORDERS = markup.border_pattern(
    rf"{_PREFIX}(?:trans-unit|unit|group|file|header|body|xliff)|/{_PREFIX}group"
)
_UNIT = re.compile(rf"<{_PREFIX}(?:trans-)?unit\b")
_END = re.compile(rf"</{_PREFIX}xliff\b")
_GROUP_END = re.compile(rf"</{_PREFIX}group\b")
_TARGET_LANGUAGE = re.compile(rf"""<{_PREFIX}target\s[^<>]*?xml:lang\s*=\s*["']([^"'<]+)""")


class Scope(NamedTuple):
    languages: Declared
    locks: tuple[bool, ...]  # for the file and each open group: whether it is not to be translated


class _About(NamedTuple):
    """What holds for all the segments of a unit."""

    attributes: dict[str, str]
    data: dict[str, str]  # its original data
    languages: Declared


def syntax_for(wanted: LanguagePair | None, head: str) -> "XliffSyntax":
    borders = (found.start() for found in _BORDERS.finditer(head) if found.lastindex)
    cuts = [0, *islice(borders, HEAD_ENTRIES - 1), len(head)][:HEAD_ENTRIES]
    prolog, *entries = (head[start:stop] for start, stop in pairwise(cuts))
    markup.refuse_entities(prolog)
    own = (markup.without_comments(text).partition("alt-trans")[0] for text in entries)
    named = (found[1] for found in map(_TARGET_LANGUAGE.search, own) if found)
    return XliffSyntax(wanted, tuple(dict.fromkeys(named)))


@dataclass(frozen=True)
class XliffSyntax(Syntax[Scope]):
    wanted: LanguagePair | None
    target_languages: tuple[str, ...]  # of the first targets, for a file that names none

    def first_scope(self) -> Scope:
        return Scope(Declared(), (False,))

    def languages(self, scope: Scope) -> Declared:
        return scope.languages

    def split(self, text: str) -> list[str]:
        return markup.split_before(_BORDERS, text)

    def read(self, text: str, scope: Scope) -> Entry[Scope]:
        if not _UNIT.match(text):
            return Entry(text, (), scope, _scope_after(text, scope, self.target_languages))
        try:
            segments = [segment for _, segment in _read_unit(text, scope)]
        except markup.TooDeepError:
            segments = [unreadable_segment(0, TOO_DEEP)]
        return Entry(text, segments, scope, scope)

    def completed_head(self, entry: Entry[Scope]) -> str:
        """XLIFF 2 requires trgLang as soon as there is a target."""
        tag, source = markup.first_tag(entry.text), entry.next_scope.languages.source
        attributes = tag.attributes() if tag else {}
        is_lacking = "srcLang" in attributes and "trgLang" not in attributes
        if tag and is_lacking and self.wanted and source and source.is_like(self.wanted.source):
            return markup.with_attributes(entry.text, tag, {"trgLang": self.wanted.target.tag})
        return entry.text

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


def _scope_after(text: str, scope: Scope, seen_targets: tuple[str, ...]) -> Scope:
    if _GROUP_END.match(text):
        return Scope(scope.languages, scope.locks[:-1] or scope.locks)
    tag = markup.first_tag(text)
    if tag is None:
        return scope
    attributes = tag.attributes()
    if tag.name == "group" and not tag.is_self_closed:
        if len(scope.locks) > MAX_XML_DEPTH:
            raise BkbError(f"its groups make {TOO_DEEP}. Export the file again.")
        return Scope(scope.languages, (*scope.locks, is_locked(attributes, scope.locks[-1])))
    if tag.name not in ("xliff", "file"):
        return scope
    source = attributes.get("source-language", attributes.get("srcLang"))
    target = attributes.get("target-language", attributes.get("trgLang"))
    # A target in the source's language is a copy that waits to be translated.
    usual_target = next((each for each in seen_targets if each != source), None)
    languages = _declared(source, target or usual_target) if source or target else scope.languages
    return Scope(languages, (is_locked(attributes, False),))


@lru_cache(maxsize=256)
def _declared(source: str | None, target: str | None) -> Declared:
    return Declared.of(language_or_none(source), language_or_none(target))


def _read_unit(text: str, scope: Scope) -> list[tuple[Slot, Segment]]:
    root = markup.parse(text)
    # Where the unit's own tag is half-typed, its children are the root's.
    unit = root.children[0] if root.children and root.children[0].start == 0 else root
    about = _About(unit.attributes(), original_data(text, unit), scope.languages)
    slots = find_slots(text, unit)
    guards = protections(text, unit, slots, is_locked(about.attributes, scope.locks[-1]))
    found = (
        (slot, _segment(text, slot, guard, about))
        for slot, guard in zip(slots, guards, strict=True)
    )
    return [(slot, segment) for slot, segment in found if not is_blank(segment.source.text)]


def _slot(text: str, scope: Scope, number: int) -> Slot:
    return _read_unit(text, scope)[number][0]


def _segment(text: str, slot: Slot, protection: Protection, unit: _About) -> Segment:
    reader = InlineReader(unit.data)
    source = reader.read(text, slot.source)
    target = missing_passage(slot.target.start if slot.target else slot.source.stop)
    if slot.target and not slot.target.is_self_closed:
        target = reader.read(text, slot.target)
    marks = xliff_status.read_marks(text, slot, unit.attributes)
    is_free = not (marks.is_locked or protection.is_locked)
    return Segment(
        source,
        target,
        _state(source.text, target.text, marks, unit.languages) if is_free else State.LOCKED,
        _context(slot, unit.attributes),
        fault=markup.ILL_FORMED if reader.is_ill_formed else "",
        codes=reader.codes(),
        date=marks.date,
        protected=protection.spans_in(source),
        is_equivalent=marks.is_equivalent,
    )


def _state(source: str, target: str, marks: xliff_status.Marks, languages: Declared) -> State:
    if is_blank(target):
        return State.OPEN
    if marks.is_confirmed is None:
        is_copy = source == target and expects_changes(languages)
        return State.DRAFT if is_copy else State.TRANSLATED
    return State.TRANSLATED if marks.is_confirmed else State.DRAFT


def _context(slot: Slot, unit: dict[str, str]) -> str:
    """The unit's name, and which of its plural or gender variants the segment is."""
    name = unit.get("resname") or unit.get("name", "")
    case = slot.holder.attributes().get("pgs:case") if "pgs:switch" in unit else None
    return f"{name} {case}".strip() if case else name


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
