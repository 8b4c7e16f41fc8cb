"""A forgiving XML scanner that keeps offsets.

An XML parser stops at the first fault and forgets how things were spelt. Files here are half-typed
or carry one bad unit in a million, and must be written back byte for byte. Nothing here can load a
DTD or expand an entity.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from bkb.errors import BkbError
from bkb.formats.limits import MAX_XML_DEPTH
from bkb.formats.lines import count_line_ends

# A file that says UTF-16 in single bytes has been converted since, to UTF-8.
ENCODING_DECLARATION = rb"""(?i)^\s*<\?xml[^>]*?encoding\s*=\s*["'](?!utf-?16)([\w.:-]+)"""
ILL_FORMED = "ill-formed XML"

ATTRIBUTES = r"""(?:\s++[^\s<>=/]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))*+\s*+"""
COMMENT = r"<!--(?s:.*?)(?:-->|\Z)"
# An unclosed section ends at the next one, so that scanning stays linear.
CDATA = r"<!\[CDATA\[(?:[^<\]]++|<(?!!\[CDATA\[)|\](?!\]>))*+\]\]>"
INSTRUCTION = r"<\?[^<>]*+>"
CONTROL = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
REFERENCE = r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,8}|#[xX][0-9A-Fa-f]{1,8});"

_TAG = re.compile(
    rf"<(/?)(?:[\w.-]++:)?([^\W\d][\w.-]*+)({ATTRIBUTES})(/?)>|{COMMENT}|{CDATA}|{INSTRUCTION}"
)
_COMMENT = re.compile(f"({CDATA})|{COMMENT}")
_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
_REFERENCE = re.compile(REFERENCE)
_CONTROL = re.compile(CONTROL)
_NOT_A_CHARACTER = re.compile(rf"{CONTROL}|[\ud800-\udfff]")
_ENTITY_DECLARATION = re.compile(r"<!ENTITY\s+(?!%|(?:amp|lt|gt|quot|apos)\s)")
_NAMED = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'"}
_LAST_CODE_POINT = 0x10FFFF


class TooDeepError(Exception):
    """The elements are nested beyond the limit."""


@dataclass(slots=True)
class Element:
    name: str  # without its prefix
    raw_attributes: str
    start: int
    inner_start: int
    inner_stop: int
    stop: int
    is_closed: bool = True
    children: list["Element"] = field(default_factory=list)

    @property
    def is_self_closed(self) -> bool:
        return self.is_closed and self.inner_start == self.stop

    def attributes(self) -> dict[str, str]:
        return read_attributes(self.raw_attributes) if self.raw_attributes else {}

    def child(self, name: str) -> "Element | None":
        for child in self.children:
            if child.name == name:
                return child
        return None

    def descendants(self, *names: str) -> Iterator["Element"]:
        for child in self.children:
            if child.name in names:
                yield child
            yield from child.descendants(*names)


def parse(text: str) -> Element:
    """A nameless root over whatever elements the text holds. What is no tag counts as text."""
    size = len(text)
    stack = [Element("", "", 0, 0, size, size)]
    for tag in _TAG.finditer(text):
        closes, name, attributes, closes_itself = tag.groups()
        start, stop = tag.span()
        if closes:
            _close(stack, name, start, stop)
        elif closes_itself:
            stack[-1].children.append(Element(name, attributes, start, stop, stop, stop))
        elif name:
            element = Element(name, attributes, start, stop, size, size, False)
            stack[-1].children.append(element)
            stack.append(element)
            if len(stack) > MAX_XML_DEPTH:
                raise TooDeepError
    return stack[0]


def first_tag(text: str) -> Element | None:
    """The opening tag that the text starts with, as if it had no content."""
    tag = _TAG.match(text)
    if not tag or tag[1] or not tag[2]:
        return None
    return Element(tag[2], tag[3], 0, tag.end(), tag.end(), tag.end(), bool(tag[4]))


def border_pattern(tags: str) -> re.Pattern[str]:
    """For `split_before`, from a pattern for what follows the < of a tag that starts an entry."""
    return re.compile(rf"<(?:((?:{tags})(?![\w.:-]))|{COMMENT[1:]}|{CDATA[1:]})")


def split_before(borders: re.Pattern[str], text: str) -> list[str]:
    cuts = [0, *(found.start() for found in borders.finditer(text) if found.lastindex)]
    return [text[start:stop] for start, stop in pairwise([*cuts, len(text)]) if stop > start]


def refuse_entities(head: str) -> None:
    if found := _ENTITY_DECLARATION.search(head):
        line = count_line_ends(head[: found.start()]) + 1
        raise BkbError(
            f"line {line} declares an entity, and entities are never expanded. "
            "Export the file again without them."
        )


def read_attributes(raw: str) -> dict[str, str]:
    return {name: unescape(value[1:-1]) for name, value in _ATTRIBUTE.findall(raw)}


def with_attributes(text: str, element: Element, values: dict[str, str | None]) -> str:
    """The text with some of an element's attributes set, or removed where the value is None."""
    stop = element.inner_start - len("/>" if element.is_self_closed else ">")
    start = stop - len(element.raw_attributes)

    def changed(found: re.Match[str]) -> str:
        if found[1] not in values:
            return found[0]
        value, quote = values[found[1]], found[2][0]
        return "" if value is None else found[0].removesuffix(found[2]) + quote + value + quote

    old, present = element.raw_attributes.rstrip(), element.attributes()
    added = (
        f' {name}="{value}"' for name, value in values.items() if value and name not in present
    )
    return text[:start] + _ATTRIBUTE.sub(changed, old) + "".join(added) + text[start + len(old) :]


def with_content(text: str, element: Element, content: str) -> str:
    """The text with other content in an element, which is opened up if it was self-closed."""
    if not element.is_self_closed:
        return text[: element.inner_start] + content + text[element.inner_stop :]
    tag = text[element.start : element.stop - len("/>")].rstrip()
    name = tag[1:].split(maxsplit=1)[0]
    return f"{text[: element.start]}{tag}>{content}</{name}>{text[element.stop :]}"


def escape(text: str) -> str:
    """Spell text as content. Control characters are dropped: XML has no way to write them."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _CONTROL.sub("", text).replace("\r", "&#13;")


def without_comments(text: str) -> str:
    return _COMMENT.sub(r"\1", text) if "<!--" in text else text


def without_tags(raw: str) -> str:
    return _TAG.sub(lambda tag: "" if tag[2] else tag[0], raw)


def unescape(raw: str) -> str:
    return _REFERENCE.sub(lambda found: resolve(found[0]), raw) if "&" in raw else raw


def resolve(reference: str) -> str:
    """The character that a reference stands for, or nothing if XML forbids that character."""
    if reference in _NAMED:
        return _NAMED[reference]
    number = int(reference[3:-1], 16) if reference[2] in "xX" else int(reference[2:-1])
    return _NOT_A_CHARACTER.sub("", chr(number)) if number <= _LAST_CODE_POINT else ""


def _close(stack: list[Element], name: str, start: int, stop: int) -> None:
    """Close the innermost element of that name, and cut short those left open inside it."""
    if stack[-1].name != name and all(element.name != name for element in stack):
        return
    while (element := stack.pop()).name != name:
        element.inner_stop = element.stop = start
    element.inner_stop, element.stop, element.is_closed = start, stop, True
