"""What the server tells the editor, and asks of it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Hashable, Iterable
from concurrent.futures import Future
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple
from uuid import uuid4

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from bkb.errors import BkbError
from bkb_lsp.abilities import Abilities

_log = logging.getLogger(__name__)


class ProgressBar(NamedTuple):
    report: Callable[[str, float | None], None]  # a message, and the share done
    cancellation: Future[None]  # the editor cancels this


class Editor:
    def __init__(self, server: LanguageServer) -> None:
        self.abilities = Abilities()
        self._server = server
        self._tasks: dict[Hashable, asyncio.Task[object]] = {}
        self._told: set[str] = set()

    def spawn(self, name: Hashable, work: Coroutine[Any, Any, object]) -> None:
        """Do something in the background, in place of what still runs under that name."""
        self.cancel(name)
        task = self._tasks[name] = asyncio.create_task(work)
        task.add_done_callback(lambda _: self._finish(name, task))

    def cancel(self, name: Hashable) -> None:
        if task := self._tasks.pop(name, None):
            task.cancel()

    def cancel_all(self) -> None:
        for name in list(self._tasks):
            self.cancel(name)

    def log(self, message: str) -> None:
        self._server.window_log_message(lsp.LogMessageParams(lsp.MessageType.Info, message))

    def tell(self, message: str, kind: lsp.MessageType = lsp.MessageType.Info) -> None:
        self._server.window_show_message(lsp.ShowMessageParams(kind, plain(message)))

    def warn_once(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self.tell(message, lsp.MessageType.Warning)

    async def offer(self, message: str, action: str) -> bool:
        """Whether the translator takes the action. They may never answer."""
        actions = [lsp.MessageActionItem(action)]
        params = lsp.ShowMessageRequestParams(lsp.MessageType.Info, plain(message), actions)
        return await self._server.window_show_message_request_async(params) is not None

    async def apply(self, edit: lsp.WorkspaceEdit) -> bool:
        if not self.abilities.applies_edits:
            return False
        answer = await self._server.workspace_apply_edit_async(lsp.ApplyWorkspaceEditParams(edit))
        return answer.applied

    async def show(self, uri: str, position: lsp.Position) -> None:
        if self.abilities.shows_documents:
            selection = lsp.Range(position, position)
            params = lsp.ShowDocumentParams(uri, take_focus=True, selection=selection)
            await self._server.window_show_document_async(params)

    def refresh_hints(self) -> None:
        if self.abilities.refreshes_hints:
            self._server.workspace_inlay_hint_refresh(None)

    def watch(self, patterns: Iterable[lsp.GlobPattern]) -> None:
        if self.abilities.watches_files:
            watchers = [lsp.FileSystemWatcher(pattern) for pattern in patterns]
            options = lsp.DidChangeWatchedFilesRegistrationOptions(watchers)
            wanted = lsp.Registration(str(uuid4()), lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self._server.client_register_capability(lsp.RegistrationParams([wanted]))

    @asynccontextmanager
    async def progress(
        self, title: str, *, cancellable: bool = False
    ) -> AsyncIterator[ProgressBar]:
        bars, token, last = self._server.work_done_progress, str(uuid4()), None
        if not await self._grants(token):
            yield ProgressBar(lambda *_: None, Future())
            return

        def report(message: str, done: float | None) -> None:
            nonlocal last
            # The protocol's own percentage may only rise, and each stage starts again from 0.
            percentage = "" if done is None else f" {done:.0%}"
            value = lsp.WorkDoneProgressReport(message=plain(message + percentage).strip())
            if value != last and token in bars.tokens:
                bars.report(token, last := value)

        bars.begin(token, lsp.WorkDoneProgressBegin(title=title, cancellable=cancellable))
        try:
            yield ProgressBar(report, bars.tokens[token])
        finally:
            bars.end(token, lsp.WorkDoneProgressEnd())

    async def _grants(self, token: str) -> bool:
        """An editor may decline to show progress, and the work then goes on without."""
        if self.abilities.shows_progress:
            with suppress(JsonRpcException):
                await self._server.work_done_progress.create_async(token)
                return True
        return False

    def _finish(self, name: Hashable, task: asyncio.Task[object]) -> None:
        if self._tasks.get(name) is task:
            del self._tasks[name]
        error = None if task.cancelled() else task.exception()
        if isinstance(error, BkbError):
            self.warn_once(str(error))
        elif error:
            _log.error("%s failed", name, exc_info=error)


def plain(message: str) -> str:
    """VS Code makes a link of [text](address) in a message, and messages quote users' files."""
    return message.replace("](", "] (")
