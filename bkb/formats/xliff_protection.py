"""Which text of an XLIFF unit is not to be translated. Annotations overrule the unit itself."""

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from bkb.formats import markup
from bkb.formats.markup import Element
from bkb.formats.xliff_slots import Slot

_ANNOTATION = re.compile(r"translate\s*=|protected")
_HOLDERS_OF_TEXT = {"mrk", "g", "pc"}

# What the unit and each annotation that is open say, the innermost last: whether to leave it alone.
_Verdicts = dict[Hashable, bool]


class Protection(NamedTuple):
    is_locked: bool
    runs: Sequence[tuple[str, bool]] = ()  # of the source's text, and whether each has to stay

    def spans_in(self, source: str) -> tuple[tuple[int, int], ...]:
        """Where the runs that have to stay stand in the text that was read from the source."""
        spans, end = [], 0
        for words, is_kept in self.runs:
            if (start := source.find(words, end)) >= 0:
                end = start + len(words)
                spans += [(start, end)] * is_kept
        return tuple(spans)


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
        runs = [(words, is_kept) for words, is_kept in _runs(text, source, verdicts) if words]
        found[source.start] = Protection(is_unit_locked and all(kept for _, kept in runs), runs)
    return [found[slot.source.start] for slot in slots]


def _runs(text: str, element: Element, verdicts: _Verdicts) -> Iterator[tuple[str, bool]]:
    """The text between an element's tags, and whether it is to be left alone."""

    def run(start: int, stop: int) -> tuple[str, bool]:
        return markup.unescape(text[start:stop]).strip(), next(reversed(verdicts.values()))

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
