"""The server's state, which every handler gets as its first argument."""

import asyncio
from importlib.metadata import version

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from bkb.assist.opening import Setting
from bkb.bank import Bank, Report
from bkb.formats import Edit
from bkb_lsp.banks import Banks
from bkb_lsp.editor import Editor
from bkb_lsp.engine import Engine
from bkb_lsp.files import Files, Snapshot
from bkb_lsp.machines import Machines
from bkb_lsp.markdown import Dialect
from bkb_lsp.positions import UNITS
from bkb_lsp.protocol import Protocol
from bkb_lsp.surveys import Surveys
from bkb_lsp.watching import Watcher


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__("bkb", version("bkb"), protocol_cls=Protocol)
        self.editor = Editor(self)
        self.engine = Engine(self._on_compiling)
        self.machines = Machines(self.engine, self.editor, self.bank_changed)
        self.banks = Banks(
            self.engine, self.editor, self.machines, self.bank_changed, self._on_built
        )
        self.surveys = Surveys(self, self.editor, self.engine, self.banks)
        self.watcher = Watcher(self.editor)
        # What the client says on initializing replaces these.
        self.files = Files(Setting(), UNITS[lsp.PositionEncodingKind.Utf16])
        self.dialect = Dialect.STANDARD

    async def apply(self, snapshot: Snapshot, edits: list[Edit]) -> bool:
        """Whether the edits were made. VS Code checks no version once it has closed the file."""
        file = self.files.get(snapshot.uri)
        is_current = file is not None and file.text is snapshot.text
        return is_current and await self.editor.apply(self.workspace_edit(snapshot, edits))

    def workspace_edit(self, snapshot: Snapshot, edits: list[Edit]) -> lsp.WorkspaceEdit:
        """It names the version, so the editor refuses it if the text has changed since."""
        changes = [
            lsp.TextEdit(snapshot.text.range(start, stop), new) for start, stop, new in edits
        ]
        document = lsp.OptionalVersionedTextDocumentIdentifier(snapshot.uri, snapshot.version)
        unversioned = None if self.editor.abilities.knows_versions else {snapshot.uri: changes}
        return lsp.WorkspaceEdit(unversioned, [lsp.TextDocumentEdit(document, changes)])

    def bank_changed(self, bank: Bank) -> None:
        """Show again all that rests on a bank whose examples or terms are no longer the same."""
        for file in self.files:
            if file.job and file.job.bank_folder == bank.folder:
                file.offer = None
                file.survey.outdate()
                self.surveys.schedule(file)
        self.editor.refresh_hints()

    def _on_built(self, report: Report) -> None:
        self.watcher.watch_outside(self.files.setting.folders, [s.path for s in report.sources])

    def _on_compiling(self, call: asyncio.Future[object]) -> None:
        async def show() -> None:
            async with self.editor.progress("Compiling") as progress:
                progress.report("This happens only on the first run", None)
                await asyncio.wait([call])

        self.editor.spawn("compiling", show())
