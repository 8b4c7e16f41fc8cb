"""Commands of the SSTC editor. Each answers with the picture as it then is."""

from dataclasses import dataclass

from bkb.assist import trees
from bkb.assist.trees import Trees
from bkb.formats import Side
from bkb_lsp.commands.arguments import At
from bkb_lsp.commands.examples import OfExample
from bkb_lsp.server import Server


@dataclass(kw_only=True)
class Link(OfExample):
    source: int
    target: int


@dataclass(kw_only=True)
class Hang(OfExample):
    side: Side
    word: int
    head: int | None  # None for the root


async def closest_trees(ls: Server, at: At) -> Trees:
    spot, bank = at.cursor(ls).spot, await ls.banks.ready(at.job(ls))
    example = await ls.engine.run(trees.closest_example, bank, spot)
    return await ls.engine.run(trees.draw, bank, example)


async def trees_of(ls: Server, at: OfExample) -> Trees:
    return await ls.engine.run(trees.draw, *await at.example(ls))


async def link(ls: Server, at: Link) -> Trees:
    bank, example = await at.example(ls)
    await ls.engine.run(trees.toggle_link, bank, example, at.source, at.target)
    ls.bank_changed(bank)
    return await trees_of(ls, at)


async def hang(ls: Server, at: Hang) -> Trees:
    bank, example = await at.example(ls)
    await ls.engine.run(trees.hang, bank, example, at.side, at.word, at.head)
    ls.bank_changed(bank)
    return await trees_of(ls, at)
