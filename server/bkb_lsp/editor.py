"""What the server tells the editor, and asks of it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Hashable
from concurrent.futures import Future
from contextlib import asynccontextmanager
from typing import Any, NamedTuple
from uuid import uuid4

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from bkb.errors import BkbError

_log = logging.getLogger(__name__)


class Progress(NamedTuple):
    report: Callable[[str, float | None], None]  # a message, and the share done
    cancellation: Future[None]  # the editor cancels this


class Editor:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._tasks: dict[Hashable, asyncio.Task[object]] = {}
        self._told: set[str] = set()

    @property
    def can_edit(self) -> bool:
        workspace = self._server.client_capabilities.workspace
        return bool(workspace and workspace.apply_edit)

    def spawn(self, name: Hashable, work: Coroutine[Any, Any, object]) -> None:
        """Do something in the background, in place of what still runs under that name."""
        self.cancel(name)
        task = self._tasks[name] = asyncio.create_task(work)
        task.add_done_callback(lambda _: self._finish(name, task))

    def cancel(self, name: Hashable) -> None:
        if task := self._tasks.pop(name, None):
            task.cancel()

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
        if not self.can_edit:
            return False
        answer = await self._server.workspace_apply_edit_async(lsp.ApplyWorkspaceEditParams(edit))
        return answer.applied

    async def show(self, uri: str, position: lsp.Position) -> None:
        if (support := self._window.show_document) and support.support:
            selection = lsp.Range(position, position)
            params = lsp.ShowDocumentParams(uri, take_focus=True, selection=selection)
            await self._server.window_show_document_async(params)

    def refresh_hints(self) -> None:
        workspace = self._server.client_capabilities.workspace
        if workspace and workspace.inlay_hint and workspace.inlay_hint.refresh_support:
            self._server.workspace_inlay_hint_refresh(None)

    @asynccontextmanager
    async def progress(self, title: str, *, cancellable: bool = False) -> AsyncIterator[Progress]:
        if not self._window.work_done_progress:
            yield Progress(lambda *_: None, Future())
            return
        bars, token, last = self._server.work_done_progress, str(uuid4()), None

        def report(message: str, done: float | None) -> None:
            nonlocal last
            # The protocol's own percentage may only rise, and each stage starts again from 0.
            percentage = "" if done is None else f" {done:.0%}"
            value = lsp.WorkDoneProgressReport(message=plain(message + percentage).strip())
            if value != last and token in bars.tokens:
                bars.report(token, last := value)

        await bars.create_async(token)
        bars.begin(token, lsp.WorkDoneProgressBegin(title=title, cancellable=cancellable))
        try:
            yield Progress(report, bars.tokens[token])
        finally:
            bars.end(token, lsp.WorkDoneProgressEnd())

    @property
    def _window(self) -> lsp.WindowClientCapabilities:
        return self._server.client_capabilities.window or lsp.WindowClientCapabilities()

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
