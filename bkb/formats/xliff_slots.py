"""Where an XLIFF unit keeps each segment's source and target, and making room for a new target."""

import re
from typing import NamedTuple

from bkb.formats import markup
from bkb.formats.markup import Element

_INDENTATION = re.compile(r"(?:\r\n?|\n)[ \t]*\Z")
_LONGEST_INDENTATION = 200


class Slot(NamedTuple):
    holder: Element  # the <trans-unit> of XLIFF 1, or the <segment> of XLIFF 2
    source: Element  # <source>, or one <mrk> of <seg-source>
    target: Element | None  # <target>, or one <mrk> of it
    trados: Element | None = None  # the segment's <sdl:seg>


def find_slots(text: str, unit: Element) -> list[Slot]:
    if unit.name == "unit":
        segments = (child for child in unit.children if child.name == "segment")
        return [slot for segment in segments for slot in _whole(segment)]
    segmented, target = unit.child("seg-source"), unit.child("target")
    sources = _marks(segmented) if segmented else {}
    if not sources:
        return _whole(unit)
    targets = _marks(target) if target else {}
    if target and not targets and _has_text(text, target):
        return _whole(unit)  # translated in a tool that ignores the segmentation
    definitions = unit.child("seg-defs")
    trados = (
        {each.attributes().get("id"): each for each in definitions.children} if definitions else {}
    )
    return [
        # Trados spells the id of a split segment "1_x0020_a" here and "1 a" there.
        Slot(unit, source, targets.get(mid), trados.get(mid.replace("_x0020_", " ")))
        for mid, source in sources.items()
    ]


def with_target_element(text: str, slot: Slot) -> str:
    """The unit's text with the next element that a slot without a target needs."""
    segmented, target = slot.holder.child("seg-source"), slot.holder.child("target")
    if target is None:
        before = segmented or slot.source
        found = _INDENTATION.search(text, max(before.start - _LONGEST_INDENTATION, 0), before.start)
        name = text[before.start + 1 : text.index(before.name, before.start)] + "target"
        closing = "" if before.is_closed else f"</{before.name}>"
        is_preserved = before.attributes().get("xml:space") == "preserve"
        space = ' xml:space="preserve"' if is_preserved else ""
        element = f"{closing}{found[0] if found else ''}<{name}{space}></{name}>"
        return text[: before.stop] + element + text[before.stop :]
    assert segmented is not None  # or else the target would be the slot's own
    sources, targets = _marks(segmented), _marks(target)
    if not targets:
        return markup.with_content(text, target, _skeleton(text, segmented))
    earlier = [
        targets[mid] for mid in sources if mid in targets and sources[mid].start < slot.source.start
    ]
    place = earlier[-1].stop if earlier else min(mark.start for mark in targets.values())
    return text[:place] + _emptied(text, slot.source) + text[place:]


def _whole(holder: Element) -> list[Slot]:
    source = holder.child("source")
    return [Slot(holder, source, holder.child("target"))] if source else []


def _marks(element: Element) -> dict[str, Element]:
    """The outermost segment marks, by their id."""
    marks: dict[str, Element] = {}
    for child in element.children:
        attributes = child.attributes() if child.name == "mrk" else {}
        if attributes.get("mtype") == "seg":
            marks[attributes.get("mid", str(len(marks)))] = child
        elif child.children:
            marks.update(_marks(child))
    return marks


def _has_text(text: str, element: Element) -> bool:
    return bool(markup.without_tags(text[element.inner_start : element.inner_stop]).strip())


def _skeleton(text: str, segmented: Element) -> str:
    """A <seg-source>'s content with every segment empty: the tags and spaces between them stay."""
    pieces: list[str] = []
    done = segmented.inner_start
    for mark in sorted(_marks(segmented).values(), key=lambda mark: mark.start):
        pieces += text[done : mark.start], _emptied(text, mark)
        done = mark.stop
    return "".join([*pieces, text[done : segmented.inner_stop]])


def _emptied(text: str, mark: Element) -> str:
    return text[mark.start : mark.inner_start].removesuffix(">").removesuffix("/") + "/>"
