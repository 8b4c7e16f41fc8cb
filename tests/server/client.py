"""An editor for tests. It speaks only LSP, and keeps its own copy of each text."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager

from lsprotocol import types as lsp
from lsprotocol.converters import get_converter
from pytest_lsp import ClientServerConfig

PATIENCE = 300  # seconds; a first run compiles kernels, and only a failure waits this long
SERVER = [sys.executable, "-P", "-c", "from bkb_lsp import main; main()"]
CURSOR = "$0"
HEADER = 'msgid ""\nmsgstr "Language: de\\n"\n'

_CONVERTER = get_converter()
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def catalog(*entries):
    """An entry is its text, or a source and a target."""
    texts = (e if isinstance(e, str) else 'msgid "{}"\nmsgstr "{}"'.format(*e) for e in entries)
    return HEADER + "".join(f"\n{text}\n" for text in texts)


def xliff(*units):
    body = "".join(f'<trans-unit id="{n}">{unit}</trans-unit>\n' for n, unit in enumerate(units))
    return (
        '<xliff version="1.2" xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0">'
        f'<file source-language="en" target-language="de"><body>\n{body}</body></file></xliff>'
    )


async def until(look, wanted=None):
    """Wait until `look`, which may be a coroutine function, gives `wanted` or anything true."""
    async with asyncio.timeout(PATIENCE):
        while True:
            found = await found if asyncio.iscoroutine(found := look()) else found
            if found if wanted is None else found == wanted:
                return found
            await asyncio.sleep(0.01)


@asynccontextmanager
async def running_editor(root, encoding="utf-16", capabilities=None, **options):
    editor = Editor(await ClientServerConfig(SERVER).start(), root, encoding)
    await editor.client.initialize_session(
        lsp.InitializeParams(
            capabilities=capabilities or _capabilities(encoding),
            root_uri=root.as_uri(),
            initialization_options=options,
        )
    )
    try:
        yield editor
    finally:
        for answer in editor.offers.values():  # pygls cannot end with a question still open
            if not answer.done():
                answer.set_result(None)
        await editor.client.shutdown_session()
        await editor.client.stop()


class Editor:
    def __init__(self, client, root, encoding):
        self.client, self.root, self.encoding = client, root, encoding
        self.pages, self.statuses, self.offers, self.watched = {}, {}, {}, []
        self.accepts_edits = True
        self.edit_count = 0
        for method, handler in {
            lsp.WORKSPACE_APPLY_EDIT: self._apply,
            lsp.WINDOW_SHOW_MESSAGE_REQUEST: self._offer,
            lsp.CLIENT_REGISTER_CAPABILITY: self.watched.append,
            "bkb/status": lambda status: self.statuses.update({status.uri: status}),
        }.items():
            client.protocol.fm.features[method] = handler

    def open(self, name, text):
        """Open a text, with the cursor at $0. It need not be on disk."""
        page = Page(self, self.root / name, text)
        self.pages[page.uri] = page
        item = lsp.TextDocumentItem(page.uri, "", page.version, page.text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        return page

    def tidy(self):
        for page in list(self.pages.values()):
            page.close()
        for answer in self.offers.values():
            answer.set_result(None)
        for seen in (self.offers, self.statuses, self.client.messages, self.client.shown_documents):
            seen.clear()
        self.accepts_edits = True

    def changed_on_disk(self, *paths):
        events = [lsp.FileEvent(path.as_uri(), lsp.FileChangeType.Changed) for path in paths]
        self.client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams(events))

    async def run(self, name, **details):
        params = lsp.ExecuteCommandParams(f"bkb.{name}", [details])
        return await self.client.workspace_execute_command_async(params)

    async def message(self, part):
        found = await until(lambda: [m for m in self.client.messages if part in m.message])
        return found[0].message

    async def take_offer(self, part):
        message = await until(lambda: next((m for m in self.offers if part in m), None))
        self.offers.pop(message).set_result(lsp.MessageActionItem("Yes"))

    def builds(self):
        """The progress of each build so far, by its token."""
        reports = self.client.progress_reports.items()
        return {token: steps for token, steps in reports if steps and "Building" in steps[0].title}

    async def builds_ended(self):
        await until(lambda: all(steps[-1].kind == "end" for steps in self.builds().values()))

    def _apply(self, params):
        (change,) = params.edit.document_changes
        page = self.pages[change.text_document.uri]
        is_applied = self.accepts_edits and change.text_document.version == page.version
        if is_applied:
            self.edit_count += 1
            page.apply(change.edits)
        return lsp.ApplyWorkspaceEditResult(is_applied)

    async def _offer(self, params):
        self.offers[params.message] = asyncio.Future()
        return await self.offers[params.message]


class Page:
    def __init__(self, editor, path, text):
        self.editor, self.client, self.path, self.uri = editor, editor.client, path, path.as_uri()
        self.text, self.cursor, self.version = (
            text.replace(CURSOR, ""),
            max(text.find(CURSOR), 0),
            1,
        )
        self.name = lsp.TextDocumentIdentifier(self.uri)

    @property
    def marked(self):
        return self.text[: self.cursor] + CURSOR + self.text[self.cursor :]

    @property
    def here(self):
        return self.position(self.cursor)

    def go_to(self, marked):
        self.cursor = self.text.index(marked.replace(CURSOR, "")) + marked.index(CURSOR)
        return self

    def type(self, text):
        self.replace(self.cursor, self.cursor, text)
        self.cursor += len(text)

    def replace(self, start, stop, text):
        where = lsp.Range(self.position(start), self.position(stop))
        self.text, self.version = self.text[:start] + text + self.text[stop:], self.version + 1
        self.client.text_document_did_change(
            lsp.DidChangeTextDocumentParams(
                lsp.VersionedTextDocumentIdentifier(self.version, self.uri),
                [lsp.TextDocumentContentChangePartial(where, text)],
            )
        )

    def apply(self, edits):
        for edit in reversed(edits):
            start, stop = self.offset(edit.range.start), self.offset(edit.range.end)
            self.replace(start, stop, edit.new_text)
            if stop <= self.cursor:
                self.cursor += len(edit.new_text) - (stop - start)

    def save(self):
        self.path.write_text(self.text, encoding="utf-8", newline="")
        self.client.text_document_did_save(lsp.DidSaveTextDocumentParams(self.name))
        self.editor.changed_on_disk(self.path)

    def close(self):
        del self.editor.pages[self.uri]
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.name))

    async def run(self, name, select="", **details):
        """Run a command at the cursor, or on the first stretch that reads `select`."""
        start = self.text.index(select) if select else self.cursor
        position, end = self.position(start), self.position(start + len(select))
        at = {"uri": self.uri, "version": self.version, "position": position, "end": end}
        seen = len(self.client.shown_documents)
        answer = await self.editor.run(name, **at | details)
        for shown in self.client.shown_documents[seen:]:
            if shown.uri == self.uri:
                self.cursor = self.offset(shown.selection.start)
        return answer

    async def suggestions(self, kind=lsp.InlineCompletionTriggerKind.Invoked):
        context = lsp.InlineCompletionContext(kind)
        params = lsp.InlineCompletionParams(context, self.name, self.here)
        items = await self.client.text_document_inline_completion_async(params) or []
        assert all(item.range == lsp.Range(self.here, self.here) for item in items)
        return [item.insert_text for item in items]

    async def ghost(self):
        return "".join(await self.suggestions(lsp.InlineCompletionTriggerKind.Automatic))

    async def hover(self):
        found = await self.client.text_document_hover_async(lsp.HoverParams(self.name, self.here))
        return found and found.contents.value

    async def completions(self):
        params = lsp.CompletionParams(self.name, self.here)
        return {
            item.label: item for item in await self.client.text_document_completion_async(params)
        }

    async def actions(self):
        context, here = lsp.CodeActionContext([]), lsp.Range(self.here, self.here)
        params = lsp.CodeActionParams(self.name, here, context)
        actions = await self.client.text_document_code_action_async(params)
        return {action.title: action.edit.document_changes[0].edits for action in actions}

    async def diagnostics(self, *codes):
        """Wait until these are the problems."""
        published = self.client.diagnostics
        await until(
            lambda: self.uri in published and [d.code for d in published[self.uri]], [*codes]
        )
        return published[self.uri]

    async def status(self, **wanted):
        def matches():
            status = self.editor.statuses.get(self.uri)
            return status and wanted.items() <= status._asdict().items() and status

        return await until(matches)

    def at(self, where):
        where = _CONVERTER.structure(where, lsp.Range) if type(where) is dict else where
        return self.text[self.offset(where.start) : self.offset(where.end)]

    def position(self, offset):
        lines = re.split("\r\n|\r|\n", self.text[:offset])
        codec, size = _CODECS[self.editor.encoding]
        return lsp.Position(len(lines) - 1, len(lines[-1].encode(codec)) // size)

    def offset(self, position):
        start = [0, *(end.end() for end in re.finditer("\r\n|\r|\n", self.text))][position.line]
        codec, size = _CODECS[self.editor.encoding]
        line = self.text[start : start + position.character].encode(codec)
        return start + len(line[: size * position.character].decode(codec))


def _capabilities(encoding):
    watching = lsp.DidChangeWatchedFilesClientCapabilities(True, relative_pattern_support=True)
    return lsp.ClientCapabilities(
        general=lsp.GeneralClientCapabilities(position_encodings=[encoding]),
        workspace=lsp.WorkspaceClientCapabilities(
            apply_edit=True,
            workspace_edit=lsp.WorkspaceEditClientCapabilities(document_changes=True),
            did_change_watched_files=watching,
        ),
        window=lsp.WindowClientCapabilities(
            work_done_progress=True, show_document=lsp.ShowDocumentClientCapabilities(True)
        ),
    )
