"""Which handler answers which message."""

import logging
from collections.abc import Awaitable, Callable
from functools import cache, wraps
from typing import Any, get_type_hints

from cattrs import BaseValidationError, transform_error
from lsprotocol import types as lsp
from lsprotocol.converters import get_converter
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from bkb.errors import BkbError
from bkb_lsp import features, lifecycle
from bkb_lsp.commands import editing, examples, following, structure, workspace
from bkb_lsp.editor import plain
from bkb_lsp.server import Server

Handler = Callable[[Server, Any], Awaitable[object]]

LIFECYCLE: dict[str, Callable[[Server, Any], None]] = {
    lsp.INITIALIZE: lifecycle.initialize,
    lsp.INITIALIZED: lifecycle.initialized,
    lsp.SHUTDOWN: lifecycle.shutdown,
    lsp.TEXT_DOCUMENT_DID_OPEN: lifecycle.did_open,
    lsp.TEXT_DOCUMENT_DID_CHANGE: lifecycle.did_change,
    lsp.TEXT_DOCUMENT_WILL_SAVE: lifecycle.will_save,
    lsp.TEXT_DOCUMENT_DID_SAVE: lifecycle.did_save,
    lsp.TEXT_DOCUMENT_DID_CLOSE: lifecycle.did_close,
    lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES: lifecycle.did_change_watched_files,
    lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: lifecycle.did_change_folders,
}
REQUESTS: dict[str, Handler] = {
    lsp.TEXT_DOCUMENT_INLINE_COMPLETION: features.inline_completion,
    lsp.TEXT_DOCUMENT_COMPLETION: features.completion,
    lsp.TEXT_DOCUMENT_HOVER: features.hover,
    lsp.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: features.highlight,
    lsp.TEXT_DOCUMENT_DEFINITION: features.definition,
    lsp.TEXT_DOCUMENT_REFERENCES: features.references,
    lsp.TEXT_DOCUMENT_INLAY_HINT: features.inlay_hints,
    lsp.TEXT_DOCUMENT_CODE_ACTION: features.code_actions,
}
COMMANDS: dict[str, Handler] = {
    "bkb.locate": following.locate,
    "bkb.counterparts": following.counterparts,
    "bkb.prepare": following.prepare,
    "bkb.nextWord": following.next_word,
    "bkb.chooseAlternative": following.choose_alternative,
    "bkb.widen": following.widen,
    "bkb.narrow": following.narrow,
    "bkb.nextSource": following.next_source,
    "bkb.previousSource": following.previous_source,
    "bkb.confirm": editing.confirm,
    "bkb.confirmAndGoOn": editing.confirm_and_go_on,
    "bkb.confirmAll": editing.confirm_all,
    "bkb.next": editing.go_to_next,
    "bkb.previous": editing.go_to_previous,
    "bkb.copySource": editing.copy_source,
    "bkb.insertTag": editing.insert_tag,
    "bkb.useMatch": editing.use_match,
    "bkb.pretranslate": editing.pretranslate,
    "bkb.describe": examples.describe,
    "bkb.search": examples.search,
    "bkb.selectedPhrase": examples.selected_phrase,
    "bkb.guessTerm": examples.guess_term,
    "bkb.addTerm": examples.add_term,
    "bkb.example": examples.example,
    "bkb.openExample": examples.open_example,
    "bkb.correct": examples.correct,
    "bkb.forget": examples.forget,
    "bkb.closestTrees": structure.closest_trees,
    "bkb.trees": structure.trees_of,
    "bkb.link": structure.link,
    "bkb.hang": structure.hang,
    "bkb.rebuild": workspace.rebuild,
    "bkb.sources": workspace.sources,
    "bkb.guessLanguages": workspace.guess_languages,
    "bkb.setLanguages": workspace.set_languages,
    "bkb.start": workspace.start,
}

_OPTIONS = {
    # pygls does not announce inline completion unless it is given options.
    lsp.TEXT_DOCUMENT_INLINE_COMPLETION: lsp.InlineCompletionOptions(),
    # So that editors do not ask, and wait, for the actions that they run on saving.
    lsp.TEXT_DOCUMENT_CODE_ACTION: lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]),
}
# pygls would keep a second copy of each text, and a record of each change and command for ever.
_REPLACED = (
    lsp.TEXT_DOCUMENT_DID_OPEN,
    lsp.TEXT_DOCUMENT_DID_CHANGE,
    lsp.TEXT_DOCUMENT_DID_CLOSE,
    lsp.WORKSPACE_EXECUTE_COMMAND,
)
_CONVERTER = get_converter()


class RefusalError(JsonRpcException):
    """An answer for the user, which pygls would log as a fault, with its traceback."""


def create_server() -> Server:
    log = logging.getLogger("pygls.protocol.json_rpc")
    log.setLevel(logging.ERROR)  # it warns whenever a request is cancelled after its answer
    log.addFilter(lambda record: not (record.exc_info and record.exc_info[0] is RefusalError))
    server = Server()
    for method in _REPLACED:
        del server.protocol.fm.builtin_features[method]
    for method, notified in LIFECYCLE.items():
        server.feature(method)(notified)
    for method, handler in REQUESTS.items():
        server.feature(method, _OPTIONS.get(method))(_quietly(handler))
    server.protocol.fm.commands.update(COMMANDS)
    server.feature(lsp.WORKSPACE_EXECUTE_COMMAND)(_execute)
    return server


def _quietly(handler: Handler) -> Handler:
    """Editors send these requests unasked, so a problem is told once and not at every key."""

    @wraps(handler)
    async def answer(ls: Server, params: object) -> object:
        try:
            return await handler(ls, params)
        except BkbError as error:
            ls.editor.warn_once(str(error))
            return None

    return answer


async def _execute(ls: Server, params: lsp.ExecuteCommandParams) -> object:
    if (handler := COMMANDS.get(params.command)) is None:
        raise JsonRpcInvalidParams(f"There is no command {params.command}.")
    try:
        at = _CONVERTER.structure((params.arguments or [{}])[0], _argument_type(handler))
    except BaseValidationError as error:
        raise JsonRpcInvalidParams("; ".join(transform_error(error))) from error
    try:
        return await handler(ls, at)
    except BkbError as error:
        raise RefusalError(plain(str(error)), lsp.LSPErrorCodes.RequestFailed) from None


@cache
def _argument_type(handler: Handler) -> Any:
    return get_type_hints(handler)["at"]
