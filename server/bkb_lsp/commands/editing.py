"""Commands that change the document, move the cursor, or confirm."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

from bkb.assist import drafting, ghost
from bkb.assist.drafting import Move
from bkb.assist.reports import counted
from bkb.bank import Bank
from bkb.errors import BkbError
from bkb.formats import Change, Segment
from bkb_lsp.commands.arguments import At, InFile
from bkb_lsp.files import OpenFile, Snapshot
from bkb_lsp.server import Server

_ALL_DONE = "No other segment is open."


@dataclass(kw_only=True)
class MatchNumber(At):
    number: int = 1


@dataclass(kw_only=True)
class Threshold(At):
    minimum: float = 0  # percent


async def confirm(ls: Server, at: At) -> None:
    """Learn the segment at the cursor, or those in the selection."""
    if at.is_selection and len(selected := list(at.selected(ls))) > 1:
        await _confirm_each(ls, at, selected)
    else:
        snapshot, change = await _confirm_one(ls, at)
        await _make(ls, snapshot, drafting.move_to(snapshot.job, None, [change]))


async def confirm_and_go_on(ls: Server, at: At) -> None:
    if at.is_selection and len(list(at.selected(ls))) > 1:
        await confirm(ls, at)
        return
    snapshot, change = await _confirm_one(ls, at)
    following = await ls.engine.run(next, drafting.open_after(snapshot.job, change.segment), None)
    await _make(ls, snapshot, drafting.move_to(snapshot.job, following, [change]))
    if following is None:
        ls.editor.tell(_ALL_DONE)


async def confirm_all(ls: Server, at: InFile) -> None:
    await _confirm_each(ls, at, at.job(ls).document)


async def go_to_next(ls: Server, at: At) -> None:
    await _go(ls, at, 1)


async def go_to_previous(ls: Server, at: At) -> None:
    await _go(ls, at, -1)


async def copy_source(ls: Server, at: At) -> None:
    _, snapshot, spot = at.cursor(ls)
    await _make(ls, snapshot, drafting.write(spot, spot.segment.source.text))


async def insert_tag(ls: Server, at: At) -> None:
    _, snapshot, spot = at.cursor(ls)
    await ls.apply(snapshot, [drafting.insert_tag(spot)])


async def use_match(ls: Server, at: MatchNumber) -> None:
    _, snapshot, spot = at.cursor(ls)
    move = await ls.engine.run(drafting.use_match, await at.bank(ls), spot, at.number)
    await _make(ls, snapshot, move)


async def pretranslate(ls: Server, at: Threshold) -> None:
    """Draft the empty targets of the selection or the file, in one edit."""
    snapshot = at.file(ls).snapshot()
    job = snapshot.job
    segments = at.selected(ls) if at.is_selection else job.document
    bank = await ls.banks.ready(job)

    async def draft(segment: Segment) -> Change | None:
        if not await ls.engine.start(drafting.is_to_draft, bank, segment, at.minimum):
            return None
        await ls.machines.wait(bank, job, segment.source.text)
        return await ls.engine.start(drafting.pretranslation, bank, job, segment)

    changes = await _each(ls, "Pre-translating", segments, draft)
    await _write_drafts(ls, bank, snapshot, changes)
    ls.editor.tell(f"Drafted {counted(len(changes), 'segment')} for review.")


async def _confirm_one(ls: Server, at: At) -> tuple[Snapshot, Change]:
    file, snapshot, spot = at.cursor(ls)
    bank = await at.bank(ls)
    file.withheld.discard(drafting.identity(spot.job, spot.segment))
    change = await ls.engine.run(drafting.confirm, bank, spot.job, spot.segment)
    _after_confirming(ls, file)
    # What was worked out ahead did not know this pair, so it is done again while the cursor moves.
    ls.editor.spawn("ahead", ls.engine.finish_soon(ghost.preparing_ahead(bank, spot)))
    if ls.editor.abilities.applies_edits:
        ls.editor.spawn("propagate", _offer_to_fill(ls, bank, file, spot.segment))
    return snapshot, change


async def _confirm_each(ls: Server, at: InFile, segments: Iterable[Segment]) -> None:
    at.check_version(ls)
    file, snapshot, bank = at.file(ls), at.file(ls).snapshot(), await at.bank(ls)

    def confirm_if_fit(segment: Segment) -> Change | None:
        is_unfit = drafting.why_unfit(segment)
        return None if is_unfit else drafting.confirm(bank, snapshot.job, segment)

    file.withheld.clear()
    changes = await _each(
        ls, "Confirming", segments, lambda each: ls.engine.start(confirm_if_fit, each)
    )
    _after_confirming(ls, file)
    await _make(ls, snapshot, await ls.engine.run(drafting.move_to, snapshot.job, None, changes))
    ls.editor.tell(f"Confirmed {counted(len(changes), 'segment')}.")


def _after_confirming(ls: Server, file: OpenFile) -> None:
    file.half_typed = file.offer = None
    ls.surveys.schedule(file)
    ls.editor.refresh_hints()


async def _offer_to_fill(ls: Server, bank: Bank, file: OpenFile, confirmed: Segment) -> None:
    async def fillable(snapshot: Snapshot) -> list[Change]:
        steps = (drafting.propagation(confirmed, other) for other in snapshot.job.document)
        return [change async for change in ls.engine.in_slices(steps) if change]

    if count := len(await fillable(file.snapshot())):
        question = f"This source stands in {counted(count, 'other open segment')}."
        if await ls.editor.offer(question, "Fill In"):
            snapshot = file.snapshot()
            await _write_drafts(ls, bank, snapshot, await fillable(snapshot))


async def _each(
    ls: Server,
    title: str,
    segments: Iterable[Segment],
    work: Callable[[Segment], Awaitable[Change | None]],
) -> list[Change]:
    """Work through segments, with progress. If that is cancelled, what is done so far stands."""
    listed = await ls.engine.run(list, segments)
    changes = []
    async with ls.editor.progress(title, cancellable=True) as progress:
        for done, segment in enumerate(listed):
            if progress.cancellation.cancelled():
                break
            if change := await work(segment):
                changes.append(change)
            progress.report("", done / len(listed))
    return changes


async def _write_drafts(ls: Server, bank: Bank, snapshot: Snapshot, changes: list[Change]) -> None:
    edits = await ls.engine.run(drafting.drafted, bank, snapshot.job, changes)
    if edits and not await ls.apply(snapshot, edits):
        raise BkbError("The text has changed meanwhile, so no draft was written. Try again.")


async def _go(ls: Server, at: At, step: int) -> None:
    snapshot, cursor = at.file(ls).snapshot(), at.find(ls)
    if cursor and snapshot.job.original and not snapshot.job.document.text.strip():
        cursor = None  # the first sentence may be a heading, which needs its mark
    own = cursor.spot.segment if cursor else next(at.following(ls), None)
    is_before_target = not cursor or cursor.spot.is_before_target
    others = drafting.open_after(snapshot.job, own, step)
    is_own_next = own and own.needs_work and step > 0 and is_before_target
    segment = own if is_own_next else await ls.engine.run(next, others, None)
    if segment is None:
        ls.editor.tell(_ALL_DONE)
    await _make(ls, snapshot, drafting.move_to(snapshot.job, segment))


async def _make(ls: Server, snapshot: Snapshot, move: Move) -> None:
    if move.edits and not await ls.apply(snapshot, move.edits):
        return
    if move.segment is not None:
        edited = snapshot.after(move.edits)
        end = edited.job.document[min(move.segment, len(edited.job.document) - 1)].target.stop
        await ls.editor.show(snapshot.uri, edited.text.position(end))
