"""The content of a segment in TMX, XLIFF or TBX: text, with its inline tags turned into markers."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from bkb.formats import markup
from bkb.formats.markup import Element
from bkb.formats.segments import Passage, build_passage
from bkb.text.codes import MARKER, MAX_CODES, Role, marker, without_codes

# Elements that stand for one code. What they hold is the original format's markup, not text.
_ROLES = {
    **dict.fromkeys(["bpt", "bx", "sc"], Role.OPENING),
    **dict.fromkeys(["ept", "ex", "ec"], Role.CLOSING),
    **dict.fromkeys(["ph", "x", "ut", "it"], Role.STANDALONE),
}
_POSITIONS = {
    "begin": Role.OPENING,
    "open": Role.OPENING,
    "end": Role.CLOSING,
    "close": Role.CLOSING,
}
# Comments, terms and tracked changes are laid over the text, and no translation has to carry them.
_ANNOTATIONS = {"mrk", "sm", "em"}
_DELETIONS = {"x-sdl-deleted", "x-sdl-feedback-deleted", "x-mq-tc-del"}

_CDATA_START, _CDATA_END = "<![CDATA[", "]]>"
_SPECIAL = re.compile(rf"[&<\r]|{markup.CONTROL}|{MARKER.pattern}")
_ESCAPE = re.compile(
    rf"{markup.REFERENCE}|{markup.CDATA}|{markup.COMMENT}|{markup.INSTRUCTION}|\r\n?|{_SPECIAL.pattern}"
)
_IN_CDATA = re.compile(rf"\r\n?|{markup.CONTROL}|{MARKER.pattern}")
_HEX = re.compile(r"[0-9A-Fa-f]{1,6}")

_Stretch = tuple[int, int, str]


class Code(NamedTuple):
    native: str  # the original format's markup, such as <b>
    type: str


def load_codes(codes: str) -> tuple[dict[str, Code], dict[str, Code]]:
    """What each marker of a unit's source and target stands for, from `Unit.codes`."""
    sides = json.loads(codes or "[{}, {}]")
    source, target = ({key: Code(*code) for key, code in side.items()} for side in sides)
    return target | source, source | target


def is_plain(raw: str) -> bool:
    """Whether content means just what it says."""
    return not _SPECIAL.search(raw)


def original_data(text: str, unit: Element) -> dict[str, str]:
    """The markup that an XLIFF 2 unit keeps apart from its codes, by the id that they refer to."""
    holder = unit.child("originalData")
    if holder is None:
        return {}
    return {data.attributes().get("id", ""): _native(text, data) for data in holder.children}


class InlineReader:
    """Reads one source and then its target, giving a code the same marker in both."""

    def __init__(self, data: dict[str, str] | None = None) -> None:
        self._data = data or {}
        self.is_ill_formed = False
        self.dropped_characters = False
        self._numbers: dict[tuple[object, ...], int] = {}
        self._sides: list[dict[str, Code]] = []
        # Within one side: how often each code has come, and the pairs that are still open.
        self._seen: dict[tuple[object, ...], int] = {}
        self._open: dict[str | None, int] = {}

    def read(self, text: str, element: Element) -> Passage:
        start, stop = element.inner_start, element.inner_stop
        self.is_ill_formed |= not element.is_closed
        self._sides.append({})
        if not _SPECIAL.search(text, start, stop):  # as most are: nothing to decode
            return Passage(text[start:stop], start, stop)
        self._seen, self._open = {}, {}
        return build_passage(text, start, stop, self._content(text, element))

    def codes(self) -> str:
        if not self._numbers:
            return ""
        return json.dumps([*self._sides, {}][:2], ensure_ascii=False)

    def _content(self, text: str, element: Element) -> Iterator[_Stretch]:
        done = element.inner_start
        for child in element.children:
            yield from self._characters(text, done, child.start)
            yield from self._tag(text, child)
            done = child.stop
        yield from self._characters(text, done, element.inner_stop)

    def _characters(self, text: str, start: int, stop: int) -> Iterator[_Stretch]:
        for found in _ESCAPE.finditer(text, start, stop):
            raw = found[0]
            if raw in "&<":
                self.is_ill_formed = True
            elif raw.startswith(_CDATA_START):
                yield from self._section(text, *found.span())
            else:
                yield found.start(), found.end(), self._meaning(raw)

    def _section(self, text: str, start: int, stop: int) -> Iterator[_Stretch]:
        yield start, start + len(_CDATA_START), ""
        for found in _IN_CDATA.finditer(text, start, stop):
            yield found.start(), found.end(), self._meaning(found[0])
        yield stop - len(_CDATA_END), stop, ""

    def _meaning(self, raw: str) -> str:
        if raw[0] in "\r<":
            return "\n" if raw[0] == "\r" else ""
        meaning = without_codes(markup.resolve(raw)) if raw[0] == "&" else ""
        self.dropped_characters |= not meaning
        return meaning

    def _tag(self, text: str, element: Element) -> Iterator[_Stretch]:
        self.is_ill_formed |= not element.is_closed
        attributes = element.attributes()
        if element.name == "cp" and _HEX.fullmatch(digits := attributes.get("hex", "")):
            yield element.start, element.stop, self._code_point(int(digits, 16))
        elif attributes.get("mtype") in _DELETIONS:
            yield element.start, element.stop, ""
        elif element.name in _ANNOTATIONS:
            yield from self._wrapper(text, element, "", "")
        elif element.name in _ROLES or element.is_self_closed:
            yield element.start, element.stop, self._code(text, element, attributes)
        else:
            code = Code(self._referred(attributes, "Start"), _type(attributes))
            number = self._number(Role.OPENING, attributes, code)
            opening = self._marker(number, Role.OPENING, code)
            closing = self._marker(
                number, Role.CLOSING, Code(self._referred(attributes, "End"), "")
            )
            yield from self._wrapper(text, element, opening, closing)

    def _wrapper(
        self, text: str, element: Element, opening: str, closing: str
    ) -> Iterator[_Stretch]:
        yield element.start, element.inner_start, opening
        yield from self._content(text, element)
        if element.inner_stop < element.stop:
            yield element.inner_stop, element.stop, closing

    def _code(self, text: str, element: Element, attributes: dict[str, str]) -> str:
        role = _POSITIONS.get(attributes.get("pos", ""), _ROLES.get(element.name, Role.STANDALONE))
        code = Code(_native(text, element) or self._referred(attributes), _type(attributes))
        link = _first(attributes, "i", "rid", "startRef", "id")
        is_paired = element.name != "it"
        if is_paired and role is Role.CLOSING and link in self._open:
            return self._marker(self._open.pop(link), role, code)
        number = self._number(role, attributes, code)
        if is_paired and role is Role.OPENING:
            self._open[link] = number
        return self._marker(number, role, code)

    def _code_point(self, value: int) -> str:
        """A character that XML forbids is carried over as a code, which keeps its spelling."""
        if character := without_codes(markup.resolve(f"&#{value};")):
            return character
        code = Code("", f"x-cp-{value:04X}")
        return self._marker(self._number(Role.STANDALONE, {}, code), Role.STANDALONE, code)

    def _referred(self, attributes: dict[str, str], end: str = "") -> str:
        """The markup that a code refers to, or else the text that it gives as its equivalent."""
        data = self._data.get(attributes.get(f"dataRef{end}", ""))
        return data or _first(attributes, "equiv-text", f"equiv{end}") or ""

    def _number(self, role: Role, attributes: dict[str, str], code: Code) -> int:
        """Codes correspond by their id, or else by their markup; equal ones do so in order."""
        identity = (role, _first(attributes, "x", "id", "startRef") or code)
        count = self._seen[identity] = self._seen.get(identity, 0) + 1
        return self._numbers.setdefault((identity, count), len(self._numbers))

    def _marker(self, number: int, role: Role, code: Code) -> str:
        if number >= MAX_CODES:
            self.is_ill_formed = True
            return ""
        character = marker(number, role)
        self._sides[-1][character] = code
        return character


def spell(text: str, tags: dict[str, str], line_end: str) -> str:
    """Coded text as XML content. A marker that `tags` does not know is dropped."""
    escaped = markup.escape(text).replace("\n", line_end)
    return MARKER.sub(lambda found: tags.get(found[0], ""), escaped)


def spell_at(before: str, spelt: str) -> str:
    """Content for insertion after `before`, where a CDATA section may be open."""
    is_in_section = before.rfind(_CDATA_START) > before.rfind(_CDATA_END)
    return _CDATA_END + spelt + _CDATA_START if is_in_section and not is_plain(spelt) else spelt


def tags_in(text: str, passage: Passage) -> dict[str, str]:
    """How the document spells each marker of a passage."""
    raw = text[passage.start : passage.stop]
    return {
        meaning: raw[escape.raw_start : escape.raw_stop]
        for escape in passage.escapes
        if MARKER.fullmatch(meaning := passage.text[escape.text_start : escape.text_stop])
    }


def _native(text: str, element: Element) -> str:
    raw = text[element.inner_start : element.inner_stop]
    if raw.startswith(_CDATA_START):
        return raw.removeprefix(_CDATA_START).removesuffix(_CDATA_END)
    return markup.unescape(markup.without_tags(raw))


def _type(attributes: dict[str, str]) -> str:
    return _first(attributes, "type", "ctype") or ""


def _first(attributes: dict[str, str], *names: str) -> str | None:
    for name in names:
        if name in attributes:
            return attributes[name]
    return None
