"""Commands on banks and whole files: sources, languages, and starting a translation."""

from dataclasses import dataclass, field
from pathlib import Path

from bkb.assist import starting
from bkb.assist.reports import summary_of
from bkb.errors import BkbError
from bkb.formats import Side
from bkb.text.languages import parse_pair
from bkb_lsp.commands.arguments import InFile
from bkb_lsp.files import path_of, uri_near
from bkb_lsp.lifecycle import reopen_all
from bkb_lsp.server import Server


@dataclass(kw_only=True)
class Sources:
    uri: str | None = None  # a document whose bank is meant; else all that are open
    add: list[Path] = field(default_factory=list)
    remove: list[Path] = field(default_factory=list)


@dataclass(kw_only=True)
class Languages(InFile):
    source: str
    target: str


async def rebuild(ls: Server, at: Sources) -> None:
    jobs = [InFile(uri=at.uri).job(ls)] if at.uri else [file.job for file in ls.files if file.job]
    if not jobs:
        raise BkbError("Open a file to translate first, so that it is clear which bank is meant.")
    for job in {job.bank_folder: job for job in jobs}.values():
        bank = await ls.banks.entered(job)
        await ls.banks.announce(bank, await ls.banks.build(bank, at.add, at.remove))


async def sources(ls: Server, at: InFile) -> list[dict[str, str]]:
    job = at.job(ls)
    root = ls.files.setting.workspace_of(job.path).root

    def name(path: Path) -> Path:
        return path.relative_to(root) if path.is_relative_to(root) else path

    return [
        {"path": str(each.path), "name": str(name(each.path)), "summary": summary_of(each)}
        for each in await ls.engine.run((await ls.banks.ready(job)).sources)
    ]


async def guess_languages(ls: Server, at: InFile) -> dict[str, str | None]:
    found = await ls.engine.run(starting.guess_languages, _path(at), ls.files.setting)
    return {side: each.tag if each else None for side, each in zip(Side, found, strict=True)}


async def set_languages(ls: Server, at: Languages) -> None:
    starting.remember(ls.files.setting.workspace_of(_path(at)), *parse_pair(at.source, at.target))
    reopen_all(ls)


async def start(ls: Server, at: Languages) -> str:
    """Make a catalog from a template, or an empty translation of a document. Gives its address."""
    path, languages = _path(at), parse_pair(at.source, at.target)
    text = ls.files.text_of(path)
    return uri_near(starting.start_translation(path, text, languages, ls.files.setting), at.uri)


def _path(at: InFile) -> Path:
    if path := path_of(at.uri):
        return path
    raise BkbError("Save the file first.")
