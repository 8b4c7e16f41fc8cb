"""Which text of an XLIFF unit is not to be translated. Annotations overrule the unit itself."""

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from bkb.formats.markup import Element
from bkb.formats.segments import Passage
from bkb.formats.xliff_slots import Slot
from bkb.text.protection import Span

_ANNOTATION = re.compile(r"translate\s*=|protected")
_TRIMMED = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_HOLDERS_OF_TEXT = {"mrk", "g", "pc"}

# What the unit and each annotation that is open say, the innermost last: whether to leave it alone.
_Verdicts = dict[Hashable, bool]


class Protection(NamedTuple):
    is_locked: bool
    kept: Sequence[Span] = ()  # in the unit's text: what a translation has to keep

    def spans_in(self, source: Passage) -> tuple[Span, ...]:
        """The same in the text that was read from the source, less the white space around them."""
        spans = (map(source.text_offset, span) for span in self.kept)
        found = (_TRIMMED.search(source.text, *span) for span in spans)
        return tuple(each.span() for each in found if each)


def is_locked(attributes: dict[str, str], is_inherited: bool) -> bool:
    return attributes["translate"] == "no" if "translate" in attributes else is_inherited


def protections(
    text: str, unit: Element, slots: list[Slot], is_unit_locked: bool
) -> list[Protection]:
    """One for each slot. An annotation may start in one segment, or between two, and go on."""
    if not _ANNOTATION.search(text, unit.inner_start):
        return [Protection(is_unit_locked)] * len(slots)
    between = (part.child("source") for part in unit.children if part.name == "ignorable")
    sources = [*(slot.source for slot in slots), *filter(None, between)]
    verdicts: _Verdicts = {unit.start: is_unit_locked}
    found = {}
    for source in sorted(sources, key=lambda source: source.start):
        runs = [run for run in _runs(text, source, verdicts) if _TRIMMED.search(text, *run[0])]
        kept = [span for span, is_kept in runs if is_kept]
        found[source.start] = Protection(is_unit_locked and len(kept) == len(runs), kept)
    return [found[slot.source.start] for slot in slots]


def _runs(text: str, element: Element, verdicts: _Verdicts) -> Iterator[tuple[Span, bool]]:
    """The text between an element's tags, and whether it is to be left alone."""

    def run(start: int, stop: int) -> tuple[Span, bool]:
        return (start, stop), next(reversed(verdicts.values()))

    done = element.inner_start
    for child in element.children:
        yield run(done, child.start)
        attributes, done = child.attributes(), child.stop
        is_protected = attributes.get("mtype") == "protected"  # as XLIFF 1 says it
        if child.name in ("mrk", "sm") and (is_protected or "translate" in attributes):
            name = attributes.get("id") if child.name == "sm" else child.start
            verdicts[name] = is_locked(attributes, is_protected)
        if child.name in _HOLDERS_OF_TEXT:
            yield from _runs(text, child, verdicts)
            verdicts.pop(child.start, None)
        elif child.name == "em":
            verdicts.pop(attributes.get("startRef"), None)
    yield run(done, element.inner_stop)
