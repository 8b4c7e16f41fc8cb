"""Commands that look into the bank, or mend what it holds."""

from dataclasses import dataclass

from bkb.assist import evidence, mending, workbench
from bkb.assist.workbench import Description, Rendering, Term
from bkb.bank import Bank, Example
from bkb.checks.findings import quoted
from bkb.errors import BkbError
from bkb.formats import Side
from bkb.text.codes import with_visible_codes
from bkb_lsp.commands.arguments import At, InFile
from bkb_lsp.features import location_of
from bkb_lsp.server import Server


@dataclass(kw_only=True)
class Phrase(InFile):
    phrase: str


@dataclass(kw_only=True)
class NewTerm(InFile):
    source: str
    target: str


@dataclass(kw_only=True)
class OfExample(InFile):
    id: int

    async def example(self, ls: Server) -> tuple[Bank, Example]:
        bank = await self.bank(ls)
        if example := await ls.engine.run(bank.example, self.id):
            return bank, example
        raise BkbError("That example is no longer in the bank.")


@dataclass(kw_only=True)
class Correction(OfExample):
    target: str  # with its inline codes as <1>, </1> and <2/>


async def describe(ls: Server, at: At) -> Description | None:
    cursor = at.find(ls)
    if not (cursor and (bank := await ls.banks.existing(cursor.spot.job))):
        return None
    return await ls.engine.start(workbench.describe, bank, cursor.spot)


async def search(ls: Server, at: Phrase) -> list[Rendering]:
    return await ls.engine.run(workbench.concordance, await at.bank(ls), at.phrase)


async def selected_phrase(ls: Server, at: At) -> str:
    """The selection, or the word at the cursor, without the file's escapes."""
    cursor = at.find(ls)
    return cursor.spot.phrase(at.offsets(ls)[1]) if cursor else ""


async def guess_term(ls: Server, at: At) -> Term:
    spot, stop = at.cursor(ls).spot, at.offsets(ls)[1]
    found = await ls.engine.run(evidence.phrase_and_counterpart, await at.bank(ls), spot, stop)
    return Term(found[Side.SOURCE], found[Side.TARGET])


async def add_term(ls: Server, at: NewTerm) -> None:
    bank = await at.bank(ls)
    await ls.engine.run(bank.add_term, at.source, at.target)
    ls.bank_changed(bank)


async def example(ls: Server, at: OfExample) -> Term:
    _, found = await at.example(ls)
    return Term(with_visible_codes(found.source), with_visible_codes(found.target))


async def open_example(ls: Server, at: OfExample) -> None:
    _, found = await at.example(ls)
    if (location := location_of(found, at.uri)) is None:
        raise BkbError("You added this example yourself, so it stands in no file.")
    await ls.editor.show(location.uri, location.range.start)


async def correct(ls: Server, at: Correction) -> None:
    bank, old = await at.example(ls)
    undo = await ls.engine.run(mending.correct, bank, old, at.target)
    _offer_undo(ls, bank, f"Corrected {quoted(old.target)} in the bank.", undo)


async def forget(ls: Server, at: OfExample) -> None:
    bank, old = await at.example(ls)
    undo = await ls.engine.run(mending.forget, bank, old)
    _offer_undo(ls, bank, f"Forgot {quoted(old.target)}.", undo)


def _offer_undo(ls: Server, bank: Bank, message: str, undo: mending.Undo) -> None:
    async def offer() -> None:
        if await ls.editor.offer(message, "Undo"):
            await ls.engine.run(undo)
            ls.bank_changed(bank)

    ls.bank_changed(bank)
    ls.editor.spawn(undo, offer())
