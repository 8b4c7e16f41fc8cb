"""The editor's notifications: of its settings, its documents and the disk."""

import asyncio
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cattrs import BaseValidationError, Converter, transform_error
from lsprotocol import types as lsp

from bkb.assist.drafting import identity, typed_in, withhold
from bkb.assist.job import Job
from bkb.assist.opening import Setting
from bkb.bank import RuleKind
from bkb.formats import Segment
from bkb.learn.config import FILE_NAME
from bkb.machine.status import VARIABLE
from bkb_lsp.abilities import Abilities
from bkb_lsp.files import Files, OpenFile, path_of
from bkb_lsp.garbage import collect_in_long_pauses
from bkb_lsp.markdown import Dialect
from bkb_lsp.positions import UNITS
from bkb_lsp.server import Server


@dataclass
class Options:
    """The client's initializationOptions."""

    bank: str | None = None
    engine: str | None = None
    without: frozenset[RuleKind] = frozenset()
    trusted: bool = False
    markdown: Dialect = Dialect.STANDARD


def initialize(ls: Server, params: lsp.InitializeParams) -> None:
    ls.editor.abilities = Abilities.of(params.capabilities)
    try:
        options = _read_options(dict(params.initialization_options or {}))
    except BaseValidationError as error:
        ls.editor.warn_once(f"Ignoring initializationOptions: {'; '.join(transform_error(error))}.")
        options = Options()
    uris = [folder.uri for folder in params.workspace_folders or ()] or [ls.workspace.root_uri]
    bank = Path(options.bank).resolve() if options.bank else None
    units = UNITS[ls.workspace.position_encoding or lsp.PositionEncodingKind.Utf16]
    ls.files = Files(Setting(_paths(uris), bank, options.without), units)
    ls.banks.builds_by_itself = bank is None
    ls.machines.name = (options.engine or os.environ.get(VARIABLE, "")).strip()
    ls.banks.is_trusted = options.trusted
    ls.dialect = options.markdown


def initialized(ls: Server, _: lsp.InitializedParams) -> None:
    ls.watcher.watch_workspace()
    ls.editor.spawn("garbage", collect_in_long_pauses(ls.engine))


def shutdown(ls: Server, _: None) -> None:
    """Builds end now, while the editor still listens for the end of their progress."""
    ls.editor.cancel_all()


def did_open(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    if file := ls.files.open(params.text_document):
        ls.surveys.schedule(file)
        _follow_original(ls, file.path)


def did_change(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    if (file := ls.files.get(params.text_document.uri)) is None:
        return
    ls.engine.hold_back()
    file.version = params.text_document.version
    for change in params.content_changes:
        old, edit = file.job, ls.files.edit(file, change)
        if old and file.job and (typed := typed_in(old, file.job, edit)):
            file.half_typed = file.focus = typed.number
            if (key := identity(file.job, typed)) not in file.withheld:
                file.withheld.add(key)
                ls.editor.spawn(object(), _withhold(ls, file.job, typed))
    if file.refusal:  # the edit may have named the languages, or removed what was refused
        ls.editor.spawn(("reopen", file.uri), _reopen_in_a_pause(ls, file))
    for changed in (file, *ls.files.translations_of(file.path)):
        ls.surveys.schedule(changed)


def will_save(ls: Server, params: lsp.WillSaveTextDocumentParams) -> None:
    """Saving by hand ends the typing in a segment, so it is checked. Auto-save does not."""
    file = ls.files.get(params.text_document.uri)
    if file and params.reason == lsp.TextDocumentSaveReason.Manual:
        ls.surveys.leave(file)


def did_save(ls: Server, params: lsp.DidSaveTextDocumentParams) -> None:
    if (file := ls.files.get(params.text_document.uri)) and file.job:
        ls.watcher.note_save(file.path)


def did_close(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    if file := ls.files.close(params.text_document.uri):
        ls.editor.cancel(("reopen", file.uri))
        ls.surveys.end(file)
        _follow_original(ls, file.path)


def did_change_watched_files(ls: Server, params: lsp.DidChangeWatchedFilesParams) -> None:
    changed = _paths([change.uri for change in params.changes])
    paths = [path for path in changed if ls.watcher.matters(path, ls.files.setting.folders)]
    if any(path.name == FILE_NAME for path in paths):
        reopen_all(ls)
    for path in paths:
        _follow_original(ls, path)
    ls.banks.catch_up(paths, {ls.files.setting.workspace_of(path).root for path in paths})


def did_change_folders(ls: Server, params: lsp.DidChangeWorkspaceFoldersParams) -> None:
    setting, event = ls.files.setting, params.event
    added, removed = (_paths([f.uri for f in each]) for each in (event.added, event.removed))
    ls.files.setting = replace(setting, folders=list({*setting.folders, *added} - {*removed}))
    reopen_all(ls)


def reopen_all(ls: Server) -> None:
    for file in ls.files:
        _reopen(ls, file)


def _read_options(given: dict[str, object]) -> Options:
    if isinstance(without := given.get("without"), str):  # as on the command line
        given["without"] = [kind.strip() for kind in without.split(",") if kind.strip()]
    given["trusted"] = given.get("trusted") is True  # cattrs would take "false" for true
    return Converter().structure(given, Options)


def _reopen(ls: Server, file: OpenFile) -> None:
    ls.files.interpret(file)
    ls.surveys.schedule(file)


async def _reopen_in_a_pause(ls: Server, file: OpenFile) -> None:
    await ls.engine.pause()
    _reopen(ls, file)


def _follow_original(ls: Server, path: Path) -> None:
    """An original was opened, closed or changed on disk, so its text may be another."""
    for file in ls.files.translations_of(path):
        if not path.is_file() or ls.files.text_of(path) != str(file.original):
            _reopen(ls, file)


async def _withhold(ls: Server, job: Job, segment: Segment) -> None:
    bank = await ls.banks.entered(job)
    # Even a shutdown must not drop this, or the next build would learn half a sentence.
    await asyncio.shield(ls.engine.start(withhold, bank, job, [segment]))


def _paths(uris: Sequence[str | None]) -> list[Path]:
    return [path for uri in uris if uri and (path := path_of(uri))]
