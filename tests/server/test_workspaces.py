"""Finding memories, building, and starting work. Each folder here has a bank of its own."""

import asyncio

import pytest
from lsprotocol import types as lsp

from tests.bank.helpers import PAIRS, tmx, write
from tests.server.client import catalog, running_editor, until

KNOWN, TRANSLATION = "Open the new file.", "Öffne die neue Datei."


@pytest.fixture
def folder(editor, request):
    return write(editor.root / request.node.name / "bkb.toml", "").parent


async def test_an_empty_bank_says_so_and_learns_from_the_first_confirmation(editor, folder):
    page = editor.open(folder / "de.po", catalog(("Hello", "$0"), ("Hello!", ""), (KNOWN, "")))
    await page.status(examples=None)
    assert not (folder / ".bkb").exists()  # only looking leaves nothing behind
    await page.run("prepare")
    await editor.message("No translations for en → de were found")
    page.type("Servus")
    await page.run("confirmAndGoOn")
    assert (await page.suggestions())[0].startswith("Servus")
    await page.status(examples=1)
    assert (folder / ".bkb" / ".gitignore").read_text().strip() == "*"


async def test_the_bank_follows_the_disk_but_saving_teaches_nothing(editor, folder):
    memory = tmx(folder / "memory.tmx", PAIRS)
    page = editor.open(folder / "de.po", catalog(("Half a thought", "$0"), (KNOWN, "")))
    await page.run("prepare")
    assert "memory.tmx (64)" in await editor.message("The bank for")
    page.type("Ein halber")
    await page.run("pretranslate")
    page.save()
    before = len(editor.builds())
    tmx(memory, [*PAIRS, ("Thanks", "Danke")])
    for _ in range(5):
        editor.changed_on_disk(memory)
    await page.status(examples=65)
    await editor.builds_ended()
    assert len(editor.builds()) == before + 1
    assert await page.run("search", phrase="thought") == []
    sources = {each["name"]: each["summary"] for each in await page.run("sources")}
    assert sources["memory.tmx"] == "65 pairs"

    await page.run("rebuild", remove=[str(memory)])
    await page.status(examples=0)


async def test_suggestions_go_on_during_a_rebuild_which_can_be_cancelled(editor, po):
    page, before = po((KNOWN, "$0")), editor.builds()
    rebuilding = asyncio.create_task(page.run("rebuild"))
    (token,) = await until(lambda: editor.builds().keys() - before)
    assert await page.ghost() == TRANSLATION
    editor.client.window_work_done_progress_cancel(lsp.WorkDoneProgressCancelParams(token))
    await rebuilding
    assert editor.builds()[token][-1].kind == "end"
    assert not editor.client.messages  # a finished build would have listed its sources
    assert await page.ghost() == TRANSLATION


async def test_an_untrusted_workspace_reads_nothing_outside_it(editor, folder, tmp_path):
    outside = tmx(tmp_path / "other client.tmx", [("Secret", "Geheim")])
    write(folder / "bkb.toml", f'memories = ["{outside.as_posix()}"]')
    page = editor.open(folder / "de.po", catalog(("Secret", "$0")))
    await page.run("prepare")
    assert "Trust" in await editor.message("other client.tmx")
    assert await page.run("search", phrase="Secret") == []


async def test_a_mistake_in_bkb_toml_is_told_and_its_mending_noticed(editor, folder):
    settings = write(folder / "bkb.toml", "sauce = 1")
    page = editor.open(folder / "de.po", catalog((KNOWN, "$0")))
    await editor.message("no setting 'sauce'")
    editor.changed_on_disk(write(settings, ""))
    await page.status(total=1)
    assert "bkb.toml" in str(editor.watched)


async def test_languages_are_asked_for_once(editor, folder):
    page = editor.open(folder / "job.tsv", "Hello\t$0\n")
    await page.status(languages=None)
    assert await page.run("guessLanguages") == {"source": None, "target": None}
    await page.run("setLanguages", source="en", target="fr")
    assert tuple((await page.status(total=1)).languages) == ("en", "fr")


@pytest.mark.parametrize(
    ("name", "text", "started", "content"),
    [
        ("app.pot", 'msgid "Hi"\nmsgstr ""\n', "pt_BR.po", "Language: pt_BR"),
        ("guide.md", "Hi.", "guide.pt-BR.md", ""),
        ("en/guide.md", "Hi.", "pt-BR/guide.md", ""),
    ],
)
async def test_a_translation_is_started(editor, folder, name, text, started, content):
    uri = write(folder / name, text).as_uri()
    assert (
        await editor.run("start", uri=uri, source="en", target="pt-BR")
        == (folder / started).as_uri()
    )
    text = (folder / started).read_text()
    assert content in text
    await editor.open(folder / started, text).status(done=0, total=1)


async def test_a_named_bank_serves_a_client_that_counts_bytes(editor, tmp_path):
    tmx(tmp_path / "ignored.tmx", [("Ünknown", "Unbekannt")])
    options = {"bank": str(editor.root / ".bkb" / "en-de"), "without": "match, repair"}
    async with running_editor(tmp_path.resolve(), "utf-8", **options) as other:
        page = other.open("any.po", catalog((KNOWN, "😀 Öffne die n$0")))
        assert (await page.ghost()).startswith("eue")
        explanation = await page.hover()
        assert "| new" in explanation
        assert not any(word in explanation for word in ("match", "repair", "<span", "command:"))
        assert not other.builds() and not (tmp_path / ".bkb").exists()


async def test_a_table_may_have_its_target_column_first(editor, folder):
    tmx(folder / "memory.tmx", PAIRS)
    page = editor.open(folder / "job.csv", f"de,en\n$0,{KNOWN}\n")
    assert (await page.suggestions())[0] == TRANSLATION
    page.type(TRANSLATION)
    page.close()
    page = editor.open(folder / "job.csv", page.marked)
    await page.run("confirm")
    assert [bank.name for bank in (folder / ".bkb").glob("*-*")] == ["en-de"]


async def test_languages_are_added_to_a_bkb_toml_from_notepad(editor, folder):
    settings = folder / "bkb.toml"
    settings.write_bytes("\ufeff# Ours\r\n".encode())
    await editor.open(folder / "a.tsv", "Ant\t$0\n").run("setLanguages", source="en", target="fr")
    assert settings.read_bytes() == b'source = "en"\r\ntarget = "fr"\r\n# Ours\r\n'
