"""Commands that follow the cursor and work on ghost text."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from lsprotocol import types as lsp

from bkb.assist import evidence, ghost
from bkb.assist.job import Stretch
from bkb.assist.prose import ProsePair
from bkb.formats import Side
from bkb_lsp.commands.arguments import At
from bkb_lsp.server import Server


@dataclass(kw_only=True)
class Step(At):
    step: int = 1


async def locate(ls: Server, at: At) -> dict[str, object] | None:
    """Where the cursor is. This needs no bank, so it answers at once."""
    cursor = at.find(ls)
    if file := ls.files.get(at.uri):
        ls.surveys.leave(file, cursor and cursor.spot.segment.number)
    if cursor is None:
        return None
    spot, target = cursor.spot, cursor.spot.segment.target
    is_in_original = cursor.file.uri != at.uri
    other = Side.TARGET if is_in_original else Side.SOURCE
    beside = Stretch(other, other.of(spot.segment).start, other.of(spot.segment).stop)
    # The keys also work just past a closing quote, and where a target is yet to be made.
    is_in_target = not target.exists or target.start <= spot.offset <= target.stop + 1
    return {
        "segment": spot.segment.number,
        "inTarget": is_in_target and not is_in_original,
        "atEnd": spot.can_type and spot.offset == target.stop,
        "isOpen": spot.segment.needs_work,
        "beside": cursor.snapshot.location(beside) if spot.job.original else None,
    }


async def counterparts(ls: Server, at: At) -> list[lsp.Location]:
    """The counterpart of the word at the cursor, which a highlight cannot show in another file."""
    cursor = at.find(ls)
    if not (cursor and (bank := await ls.banks.existing(cursor.spot.job))):
        return []
    stretches = await ls.engine.in_a_pause(evidence.counterparts, bank, cursor.spot)
    return [cursor.snapshot.location(each) for each in stretches if each.side != cursor.spot.side]


async def prepare(ls: Server, at: At) -> bool | None:
    """True if the local model had to be waited for, so that ghost text may now be better."""
    if (cursor := at.find(ls)) is None:
        return None
    file, _, spot = cursor
    ls.editor.cancel("ahead")
    ls.surveys.leave(file, spot.segment.number)
    bank = await ls.banks.ready(spot.job)
    await ls.engine.run(ghost.prepare, bank, spot)
    ls.machines.follow(bank, spot)
    is_late = await ls.machines.wait(bank, spot.job, spot.segment.source.text)
    if ls.machines.name:
        await ls.engine.run(ghost.prepare, bank, spot)
    ls.editor.spawn("ahead", ls.engine.finish_in_pauses(ghost.preparing_ahead(bank, spot)))
    return is_late or None


async def next_word(ls: Server, at: At) -> str:
    """The first word of the ghost text on show, spelt for the document."""
    if (cursor := at.find(ls)) is None:
        return ""
    shown = cursor.file.offer.rest_at(cursor.spot) if cursor.file.offer else ""
    if not shown and (offer := await _offer(ls, at)):
        shown = offer.rest_at(cursor.spot)
    return ghost.first_word(cursor.spot, shown)


async def choose_alternative(ls: Server, at: Step) -> None:
    """Put another suggestion first, for the editor's next request at this place."""
    if offer := await _offer(ls, at):
        at.file(ls).offer = await ls.engine.run(ghost.another, await at.bank(ls), offer, at.step)


async def widen(ls: Server, at: At) -> None:
    _retie(ls, at, ProsePair.widened)


async def narrow(ls: Server, at: At) -> None:
    _retie(ls, at, ProsePair.narrowed)


async def next_source(ls: Server, at: At) -> None:
    _retie(ls, at, lambda pair, offset: pair.moved(offset, 1))


async def previous_source(ls: Server, at: At) -> None:
    _retie(ls, at, lambda pair, offset: pair.moved(offset, -1))


def _retie(ls: Server, at: At, change: Callable[[ProsePair, int], ProsePair]) -> None:
    """Change which source sentences the translation at the cursor stands for."""
    file, _, spot = at.cursor(ls)
    offset = spot.offset if spot.side is Side.TARGET else spot.segment.target.start
    file.job = replace(spot.job, document=change(spot.job.prose, offset))
    ls.surveys.schedule(file)


async def _offer(ls: Server, at: At) -> ghost.Offer | None:
    cursor = at.find(ls)
    if cursor is None or not cursor.spot.can_type:
        return None
    bank = await ls.banks.ready(cursor.spot.job)
    return cursor.offer or await ls.engine.run(ghost.ghost_text, bank, cursor.spot)
