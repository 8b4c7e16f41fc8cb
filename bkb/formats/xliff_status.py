"""How far along an XLIFF segment is. Each version says it its own way, as do Trados and memoQ."""

import re
from typing import NamedTuple

from bkb.formats.dates import read_date
from bkb.formats.document import Status
from bkb.formats.markup import Element, with_attributes
from bkb.formats.xliff_slots import Slot

_MEMOQ_STATUS = "mq:status"
_TRADOS_CONFIRMED = {"Translated", "ApprovedTranslation", "ApprovedSignOff"}
_MEMOQ_CONFIRMED = {"ManuallyConfirmed", "Reviewer1Confirmed", "Reviewer2Confirmed", "Proofread"}
_REVIEWED = {"signed-off", "final"}
_UNFINISHED = ("new", "needs-", "rejected", "x-needs", "x-rejected", "x-draft", "x-fuzzy")
_UNREVIEWED_ORIGINS = ("mt-suggestion", "leveraged-mt", "fuzzy-match", "tm-suggestion", "rejected")
_TRADOS_DATE = re.compile(r'key="modified_on">(\d\d)/(\d\d)/(\d{4}) ([\d:]{8})')


class Marks(NamedTuple):
    is_confirmed: bool | None  # None where the file does not say
    is_locked: bool = False
    date: int | None = None
    is_equivalent: bool = True


def read_marks(text: str, slot: Slot, unit: dict[str, str]) -> Marks:
    if slot.trados:
        return _trados_marks(text, slot.trados)
    if _MEMOQ_STATUS in unit:
        return Marks(
            unit[_MEMOQ_STATUS] in _MEMOQ_CONFIRMED,
            unit.get("mq:locked") in ("locked", "true"),
            read_date(unit.get("mq:lastchangedtimestamp")),
        )
    if slot.holder.name == "segment":
        state = slot.holder.attributes().get("state")
        return Marks(state != "initial" if state else None)
    target = slot.holder.child("target")
    attributes = target.attributes() if target else {}
    is_equivalent = attributes.get("equiv-trans") != "no"
    return Marks(_is_confirmed(attributes, unit), is_equivalent=is_equivalent)


def is_shared(slot: Slot) -> bool:
    """Whether one status covers all the segments of the slot's unit."""
    return slot.source.name == "mrk" and slot.trados is None


def with_status(text: str, slot: Slot, status: Status) -> str:
    unit = slot.holder.attributes()
    confirms = status is Status.CONFIRMED
    if confirms and read_marks(text, slot, unit).is_confirmed:
        return text  # a reviewer's approval is not taken back
    if slot.trados:
        return with_attributes(text, slot.trados, {"conf": "Translated" if confirms else "Draft"})
    if _MEMOQ_STATUS in unit:
        value = "ManuallyConfirmed" if confirms else "PartiallyEdited"
        return with_attributes(text, slot.holder, {_MEMOQ_STATUS: value})
    if slot.holder.name == "segment":
        state = "translated" if confirms else "initial"
        return with_attributes(text, slot.holder, {"state": state, "subState": None})
    if target := slot.holder.child("target"):
        state = "translated" if confirms else "needs-review-translation"
        text = with_attributes(text, target, {"state": state, "state-qualifier": None})
    if not confirms and "approved" in unit:
        return with_attributes(text, slot.holder, {"approved": "no"})
    return text


def _trados_marks(text: str, segment: Element) -> Marks:
    attributes = segment.attributes()
    # Earlier origins come first, each with its own date.
    dates = _TRADOS_DATE.findall(text, segment.start, segment.stop)
    return Marks(
        attributes.get("conf") in _TRADOS_CONFIRMED,
        attributes.get("locked") == "true",
        read_date("{2}-{0}-{1}T{3}".format(*dates[-1])) if dates else None,
    )


def _is_confirmed(target: dict[str, str], unit: dict[str, str]) -> bool | None:
    state = target.get("state", "")
    if state.startswith(_UNFINISHED):
        return False
    if state in _REVIEWED or unit.get("approved") == "yes":
        return True
    if target.get("state-qualifier", "").startswith(_UNREVIEWED_ORIGINS):
        return False
    return True if state else None
