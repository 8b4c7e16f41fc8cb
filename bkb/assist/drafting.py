"""What changes a document or teaches the bank: confirming, filling in, and moving on."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from bkb.assist.job import Job, Spot
from bkb.bank import Bank, RuleKind
from bkb.checks.findings import unmatched
from bkb.errors import BkbError
from bkb.formats import Change, Edit, Segment, Side, State, Status
from bkb.formats.fitness import is_blank
from bkb.text.tokens import tokenize

MOST_MATCHES = 5
LEAST_MATCH = 50  # percent
_MOST_REPLACEMENTS = 3


class Move(NamedTuple):
    """Edits, and the segment in whose target the cursor is to stand after them."""

    edits: list[Edit]
    segment: int | None = None


def typed_in(old: Job, new: Job, edit: Edit) -> Segment | None:
    """The segment whose target an edit changed, as it was before.

    A file that is reloaded from disk changes far more than one target, and so counts as untyped.
    """
    end = edit.start + len(edit.text)
    if (after := new.document.segment_at(end)) is None:
        return None
    before = old.document.segment_at(edit.start)
    if before and before.source.text == after.source.text:
        return before if before.target.text != after.target.text else None
    is_inside = after.target.text and after.target.holds(end)
    if is_inside and (new.original or after.target.holds(edit.start)):
        return after._replace(state=State.OPEN)
    return None


def identity(job: Job, segment: Segment) -> Hashable:
    """What a segment is known by, wherever it moves."""
    return segment.source.text, job.place(segment)._replace(line=0)


def withhold(bank: Bank, job: Job, segments: Iterable[Segment]) -> None:
    """Keep builds from learning what is written into these segments, until it is confirmed."""
    bank.withhold_all(
        (s.source.text, job.place(s), s.target.text if s.state is State.TRANSLATED else "")
        for s in segments
    )


def why_unfit(segment: Segment) -> str:
    """Why a segment cannot be confirmed, if it cannot."""
    if segment.state is State.LOCKED:
        return "This segment is locked."
    if segment.fault:
        return f"The segment is malformed: {segment.fault}. Mend it first."
    return "The target is empty. Translate it first." if is_blank(segment.target.text) else ""


def confirm(bank: Bank, job: Job, segment: Segment) -> Change:
    """Learn a segment, and give the change that marks it as confirmed."""
    if reason := why_unfit(segment):
        raise BkbError(reason)
    bank.confirm(segment.source.text, segment.target.text, job.place(segment), segment.codes)
    return Change(segment, status=Status.CONFIRMED)


def open_after(
    job: Job, segment: Segment | None, step: int = 1, reach: int | None = None
) -> Iterator[Segment]:
    """The other segments that need work, going round the end of the document."""
    numbers = range(len(job.document))[::step]
    own = numbers.index(segment.number) if segment else -1
    others = islice(chain(numbers[own + 1 :], numbers[: max(own, 0)]), reach)
    return (each for each in map(job.document.__getitem__, others) if each.needs_work)


def move_to(job: Job, segment: Segment | None, changes: Iterable[Change] = ()) -> Move:
    """Make some changes and go to a segment, giving it a place to type in if it has none."""
    changes = list(changes)
    if segment and not segment.target.exists and all(c.segment != segment for c in changes):
        changes.append(Change(segment, ""))
    return Move(job.document.edits(changes), segment and segment.number)


def write(spot: Spot, target: str, status: Status | None = None) -> Move:
    _check_unlocked(spot.segment)
    return move_to(spot.job, spot.segment, [Change(spot.segment, target, status)])


def use_match(bank: Bank, spot: Spot, number: int) -> Move:
    """Replace the target with a match, from 1, repaired to fit this source."""
    source = spot.segment.source.text
    matches = bank.match(source, minimum=LEAST_MATCH, limit=MOST_MATCHES, context=spot.context)
    if not 0 < number <= len(matches):
        raise BkbError(f"This segment has no match {number}.")
    return write(spot, bank.repair(source, matches[number - 1].example, without=spot.job.without))


def replacements(bank: Bank, spot: Spot) -> list[str]:
    """Drafts for a target that is filled but unfinished, where ghost text could only insert."""
    segment = spot.segment
    if segment.state is not State.DRAFT or segment.fault:
        return []
    drafts = bank.translate(
        segment.source.text,
        alternatives=_MOST_REPLACEMENTS,
        without=spot.job.without,
        context=spot.context,
    )
    return [d.text for d in drafts if d.text not in (segment.target.text, segment.source.text)]


def missing_placeables(spot: Spot) -> list[str]:
    """The source's tags, placeholders, numbers and URLs that the target lacks, in order."""
    sides = (tokenize(side.of(spot.segment).text, spot.language(side)) for side in Side)
    source, target = ([(t.text, t.text) for t in side if t.kind.is_placeable] for side in sides)
    return unmatched(source, target)[0]


def insert_tag(spot: Spot) -> Edit:
    _check_unlocked(spot.segment)
    if not spot.can_type:
        raise BkbError("Put the cursor in the target, where the tag belongs.")
    for text in missing_placeables(spot):
        if spelt := spot.job.document.escape(spot.segment, spot.offset, text):
            return Edit(spot.offset, spot.offset, spelt)
    raise BkbError("The target has all the tags and placeholders of the source.")


def is_to_draft(bank: Bank, segment: Segment, minimum: float) -> bool:
    """Whether the target is empty and some example matches well enough."""
    source = segment.source.text
    return _is_fillable(segment) and bool(
        not minimum or bank.match(source, minimum=minimum, limit=1)
    )


def pretranslation(bank: Bank, job: Job, segment: Segment) -> Change | None:
    """A draft for review, unless it would be a mere copy of the source."""
    best = bank.translate(segment.source.text, without=job.without, context=job.context(segment))[0]
    if not any(piece.examples or piece.kind is RuleKind.MACHINE for piece in best.pieces):
        return None
    return Change(segment, best.text, Status.NEEDS_REVIEW)


def propagation(confirmed: Segment, other: Segment) -> Change | None:
    """The same translation for review, if the other segment is empty and has the same source."""
    is_same = (other.source.text, other.plural) == (confirmed.source.text, confirmed.plural)
    if is_same and _is_fillable(other):
        return Change(other, confirmed.target.text, Status.NEEDS_REVIEW)
    return None


def drafted(bank: Bank, job: Job, changes: list[Change]) -> list[Edit]:
    """The edits that write drafts, which no build is to learn until they are confirmed."""
    withhold(bank, job, [change.segment for change in changes])
    return job.document.edits(changes)


def _is_fillable(segment: Segment) -> bool:
    return segment.state is State.OPEN and not segment.fault


def _check_unlocked(segment: Segment) -> None:
    if segment.state is State.LOCKED:
        raise BkbError(why_unfit(segment))
