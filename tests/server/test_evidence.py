"""Hovers, highlights, definitions, hints and the side panel's data."""

import re
from xml.etree import ElementTree

import pytest
from lsprotocol import types as lsp
from markdown_it import MarkdownIt
from pygls.exceptions import JsonRpcException

from tests.bank.helpers import tmx
from tests.rules.test_templates import COMPOUNDS
from tests.server.client import catalog, running_editor, until


def plain(hover):
    return re.sub(r"<[^>]+>", "", MarkdownIt().enable("table").render(hover))


def text_of(runs, *styles):
    return "".join(run["text"] for run in runs if not styles or run["style"] in styles)


async def test_a_source_word_shows_its_translations_and_the_closest_example(po):
    hover = await po(("Close the em$0pty list.", "")).hover()
    assert re.match(r"empty → leere ×\d+\n", plain(hover))
    assert "Close the empty list.\nSchließe die leere Liste.\nmemory.tmx:31" in plain(hover)
    assert "<b>empty</b>" in hover and "<b>leere</b>" in hover
    assert "data:image/svg+xml" in hover


async def test_a_target_word_shows_what_it_translates(po):
    hover = plain(await po(("Close the empty list.", "Schließe die lee$0re Liste.")).hover())
    assert hover.startswith("leere translates empty")
    assert "memory.tmx:31" in hover


async def test_a_confirmed_segment_is_not_its_own_evidence(po):
    page = po(("Close the empty vault.", "Schließe die lee$0re Gruft."))
    await page.run("confirm")
    assert re.findall(r"\w+\.(\w+):\d", plain(await page.hover())) == ["tmx"]


async def test_a_term_is_shown(po):
    assert "Term: spreadsheet → Tabellenblatt" in plain(await po(("spread$0sheets", "")).hover())


async def test_ghost_text_is_explained_piece_by_piece(po):
    page = po(("Print the table.", "$0"))
    await page.ghost()
    assert re.search(r"Drucke.*\nPrint.*\nmemory\.tmx:\d+", plain(await page.hover()))


async def test_a_memory_s_text_never_becomes_markup(po):
    hover = await po(("Be$0ware", "")).hover()
    assert "Vorsicht ![vor](command:y) `dem` | Ding" in plain(hover)
    links = re.findall(r'href="([^"?]*)', MarkdownIt().render(hover))
    assert links and all(link.startswith("command:bkb.") for link in links)


async def test_a_word_highlights_its_counterpart(po):
    page = po(("Open the old pa$0ge.", "Öffne die alte Seite."))
    params = lsp.DocumentHighlightParams(page.name, page.here)
    found = await page.client.text_document_document_highlight_async(params)
    assert [page.at(each.range) for each in found] == ["page", "Seite"]


async def test_definition_and_references_lead_into_the_memory(editor, po):
    page = po(("Save the sm$0all table.", ""))
    lines = (editor.root / "memory.tmx").read_text(encoding="utf-8").splitlines()
    (closest,) = await page.client.text_document_definition_async(
        lsp.DefinitionParams(page.name, page.here)
    )
    assert closest.uri == (editor.root / "memory.tmx").as_uri()
    assert "Save the small table." in lines[closest.range.start.line]
    others = await page.client.text_document_references_async(
        lsp.ReferenceParams(lsp.ReferenceContext(True), page.name, page.here)
    )
    in_memory = {each.range.start.line for each in others if each.uri == closest.uri}
    assert in_memory == {number for number, line in enumerate(lines) if "small" in line}


async def test_open_segments_show_their_match_percentage(po):
    page = po(("Save the old list.", ""), ("Save the blue list.", ""), ("Zebra", ""), ("a", "b"))
    whole = lsp.Range(page.position(0), page.position(len(page.text)))
    hints = await page.client.text_document_inlay_hint_async(lsp.InlayHintParams(page.name, whole))
    assert [(hint.position.line, hint.label) for hint in hints] == [(3, "100%"), (6, "75%")]


async def test_the_status_follows_the_document(po):
    page = po(("One", "Eins"), ("Two", "$0"))
    status = await page.status(done=1, total=2)
    assert tuple(status.languages) == ("en", "de") and status.examples > 64
    page.type("Zwei")
    await page.status(done=2)


async def test_the_panel_has_matches_with_their_differences_and_terms(po):
    found = await po(("Save the old spreadsheet.", "$0")).run("describe")
    assert found["terms"] == [{"source": "spreadsheet", "target": "Tabellenblatt"}]
    assert [match["score"] for match in found["matches"]] == [75] * 4 + [50]
    source = found["matches"][0]["example"]["source"]
    assert text_of(source, "added") == "spreadsheet"
    assert text_of(source, "dropped") in ("file", "list", "page", "table")


@pytest.mark.parametrize(("phrase", "found"), [("empty page", "leere Seite"), ("Liste", "list")])
async def test_the_concordance_searches_either_side(po, phrase, found):
    page = po((f"$0{phrase}", ""))
    assert await page.run("selectedPhrase", select=phrase) == phrase
    first, *_ = await page.run("search", phrase=phrase)
    example = first["examples"][0]
    assert first["text"] == found
    assert {text_of(example[side], "marked") for side in ("source", "target")} == {phrase, found}


async def taught(po, source, target):
    """An open segment with the source of a pair just confirmed, and that pair's id."""
    page = po((source, f"{target}$0"), f'msgctxt "again"\nmsgid "{source}"\nmsgstr ""')
    await page.run("confirmAndGoOn")
    return page, (await page.run("describe"))["matches"][0]["example"]["id"]


async def best(page):
    matches = (await page.run("describe"))["matches"]
    return matches and text_of(matches[0]["example"]["target"])


async def test_an_example_is_forgotten_and_brought_back(editor, po):
    page, example = await taught(po, "Moles dig", "Maulwürfe graben")
    await page.run("forget", id=example)
    assert not await best(page)
    editor.statuses.clear()
    await editor.take_offer("Forgot")
    await until(lambda: best(page))
    assert await page.ghost() == "Maulwürfe graben"


async def test_an_example_is_corrected_and_that_is_undone(editor, po):
    page, example = await taught(po, "Owls hoot", "Eulen hupen")
    assert await page.run("example", id=example) == {"source": "Owls hoot", "target": "Eulen hupen"}
    await page.run("correct", id=example, target="Eulen rufen")
    assert await page.ghost() == "Eulen rufen"
    await editor.take_offer("Corrected")
    await until(page.ghost, "Eulen hupen")


async def test_corrected_trees_change_the_next_suggestion_and_outlive_a_rebuild(po):
    page, example = await taught(po, "Crimson herons", "Karmin Reiher")

    async def translation_of(word):
        return (await page.run("search", phrase=word))[0]["text"]

    assert (await page.run("closestTrees"))["id"] == example
    assert await translation_of("herons") == "Reiher"
    for source, target in ((0, 0), (1, 1), (0, 1), (1, 0)):
        linked = await page.run("link", id=example, source=source, target=target)
    hung = [await page.run("hang", id=example, side="source", word=n, head=None) for n in (0, 1)]
    assert hung[0]["svg"] != hung[1]["svg"]
    assert len(ElementTree.fromstring(linked["svg"]).findall(".//*[@data-word]")) == 4
    await page.run("rebuild")
    assert await page.run("trees", id=example) == hung[1]
    assert await translation_of("herons") == "Karmin"
    assert (await po(("herons", "$0")).suggestions())[0].lower() == "karmin"
    with pytest.raises(JsonRpcException, match="no word 9"):
        await page.run("link", id=example, source=9, target=0)


async def test_a_template_is_named_and_in_a_long_segment_once_that_is_prepared(tmp_path):
    tmx(tmp_path / "memory.tmx", COMPOUNDS)
    source, line = "show ta$0ble size", "Template: table size → Tabellengröße"
    async with running_editor(tmp_path.resolve()) as editor:
        await editor.open("first.po", catalog(("show", "$0"))).run("prepare")
        assert line in await editor.open("short.po", catalog((source, ""))).hover()
        page = editor.open("long.po", catalog((source + ", show" * 10, "")))
        assert "Template" not in await page.hover()
        await page.run("prepare")
        assert line in await page.hover()
