"""The protocol's rules for a server's life, and for editors that can do little."""

import json
import re
import subprocess

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from tests.bank.helpers import PAIRS, tmx, write
from tests.server.client import PATIENCE, SERVER, catalog, running_editor

MODEST = lsp.ClientCapabilities(
    text_document=lsp.TextDocumentClientCapabilities(
        hover=lsp.HoverClientCapabilities(content_format=[lsp.MarkupKind.PlainText])
    ),
    window=lsp.WindowClientCapabilities(work_done_progress=True),
)
QUESTION = {"method": "workspace/executeCommand", "params": {"command": "bkb.rebuild"}}
INITIALIZE = {"id": "start", "method": "initialize", "params": {"capabilities": {}}}
SHUTDOWN, EXIT = {"id": "end", "method": "shutdown"}, {"method": "exit"}


def session(*messages):
    """The server's exit code, and the error code of each answer."""
    bodies = (json.dumps({"jsonrpc": "2.0", **message}) for message in messages)
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()
    ended = subprocess.run(SERVER, input=sent, capture_output=True, timeout=PATIENCE, check=False)
    answers = map(json.loads, re.split(rb"Content-Length.*?\r\n\r\n", ended.stdout, flags=re.S)[1:])
    return ended.returncode, {each["id"]: each.get("error", {}).get("code") for each in answers}


def test_requests_outside_the_servers_life_are_refused():
    assert session(
        {"id": "early", **QUESTION}, INITIALIZE, SHUTDOWN, {"id": "late", **QUESTION}, EXIT
    ) == (
        0,
        {
            "early": lsp.ErrorCodes.ServerNotInitialized,
            "start": None,
            "end": None,
            "late": lsp.ErrorCodes.InvalidRequest,
        },
    )


def test_an_exit_without_a_shutdown_is_an_error():
    assert session(EXIT) == (1, {})


def decline(_):
    raise JsonRpcException("No room for progress.", lsp.LSPErrorCodes.RequestFailed)


@pytest.fixture(scope="module")
async def modest(tmp_path_factory):
    root = tmp_path_factory.mktemp("modest").resolve()
    tmx(root / "memory.tmx", PAIRS)
    write(root / "glossary.tsv", "en\tde\nwildcard\t*Platzhalter*\n")
    outside = tmx(tmp_path_factory.mktemp("outside") / "other.tmx", PAIRS)
    write(root / "bkb.toml", f'memories = [".", "{outside.as_posix()}"]')
    async with running_editor(root, capabilities=MODEST, trusted="false") as editor:
        editor.client.protocol.fm.features[lsp.WINDOW_WORK_DONE_PROGRESS_CREATE] = decline
        await editor.open("first.po", catalog(("Open the page.", "$0"))).run("prepare")
        yield editor


async def test_a_build_goes_on_without_the_progress_that_was_declined(modest):
    assert "memory.tmx" in await modest.message("The bank for en → de")
    assert not modest.client.progress_reports


async def test_only_true_grants_trust(modest):
    assert "other.tmx" in await modest.message("outside the workspace")


async def test_a_hover_is_plain_text_if_markdown_cannot_be_shown(modest):
    hover = await modest.open("hover.po", catalog(("A wild$0card", ""))).hover()
    assert "Term: wildcard → *Platzhalter*" in hover.splitlines()


async def test_a_completion_names_its_source_in_the_old_way(modest):
    page = modest.open("completion.po", catalog(("A wildcard", "$0")))
    item = (await page.completions())["*Platzhalter*"]
    assert (item.detail, item.label_details) == ("wildcard", None)


async def test_an_edit_also_comes_without_a_version(modest):
    page = modest.open("action.po", catalog('msgid "A$0"'))
    here = lsp.Range(page.here, page.here)
    params = lsp.CodeActionParams(page.name, here, lsp.CodeActionContext([]))
    (action,) = await modest.client.text_document_code_action_async(params)
    page.apply(action.edit.changes[page.uri])
    assert page.text == catalog(("A", ""))


async def test_a_completion_never_spans_lines(po):
    page = po('msgid "A spreadsheet"\nmsgstr "Tab"\n"el$0"')
    assert await page.completions() == {}


async def test_nothing_is_written_into_a_file_that_was_closed_meanwhile(editor, po):
    page = po(("Open the page.", ""))
    features = editor.client.protocol.fm.features
    grant = features[lsp.WINDOW_WORK_DONE_PROGRESS_CREATE]

    def close_and_grant(token):
        features[lsp.WINDOW_WORK_DONE_PROGRESS_CREATE] = grant
        page.close()
        return grant(token)

    await editor.builds_ended()
    features[lsp.WINDOW_WORK_DONE_PROGRESS_CREATE] = close_and_grant
    with pytest.raises(JsonRpcException, match="no draft was written"):
        await page.run("pretranslate")
