"""Confirming, moving on, filling in, and the checks."""

import pytest
from pygls.exceptions import JsonRpcException

from tests.server.client import until, xliff

KNOWN, TRANSLATION = "Open the new file.", "Öffne die neue Datei."


def trados(target, status):
    return xliff(
        f'<source>{KNOWN}</source><seg-source><mrk mtype="seg" mid="1">{KNOWN}</mrk></seg-source>'
        f'<target><mrk mtype="seg" mid="1">{target}</mrk></target>'
        f'<sdl:seg-defs><sdl:seg id="1" {status}/></sdl:seg-defs>'
    )


async def test_confirming_clears_the_fuzzy_mark_teaches_and_goes_on(po):
    page = po(
        '#, fuzzy\nmsgid "Open the new drawer."\nmsgstr "Öffne die neue Schublade.$0"',
        ("Done", "Fertig"),
        ("Close the old drawer.", ""),
    )
    await page.run("confirmAndGoOn")
    assert "fuzzy" not in page.text
    assert page.marked.endswith('msgstr "$0"\n')
    assert "Schließe die alte Schublade." in await page.suggestions()


async def test_confirming_again_replaces_the_earlier_version(po):
    page = po(("Wombat", "Beuteltier$0"))
    await page.run("confirm")
    page.type("chen")
    await page.run("confirm")
    assert [each["text"] for each in await page.run("search", phrase="Wombat")] == [
        "Beuteltierchen"
    ]


async def test_the_pair_is_learned_even_if_the_editor_refuses_the_edit(editor, po):
    page, editor.accepts_edits = po('#, fuzzy\nmsgid "Otter"\nmsgstr "Fischotter$0"'), False
    await page.run("confirm")
    assert "fuzzy" in page.text
    assert (await page.run("search", phrase="Otter"))[0]["text"] == "Fischotter"


@pytest.mark.parametrize(
    ("entry", "details", "reason"),
    [
        (("Yak", " $0"), {}, "empty"),
        ('msgid "Yak"\nmsgstr "Ja$0k" x"', {}, "malformed"),
        (("Yak", "Jak$0"), {"version": 0}, "changed meanwhile"),
        (("Yak", "Jak"), {}, "cursor in a segment"),
        (("Yak", "Jak$0"), {"position": "here"}, "position"),
    ],
)
async def test_confirming_is_refused(po, entry, details, reason):
    page = po(entry)
    with pytest.raises(JsonRpcException, match=reason):
        await page.run("confirm", **details)
    assert await page.run("search", phrase="Yak") == []


async def test_a_selection_or_a_whole_file_is_confirmed(editor, po):
    page = po(("Ant", "Ameise"), ("Bee", "Biene"), ("Cow", "Kuh"), ("Doe", ""))
    await page.run("confirm", select='Ameise"\n\nmsgid "Bee')
    await editor.message("Confirmed 2 segments")
    assert await page.run("search", phrase="Bee") and not await page.run("search", phrase="Cow")
    await page.run("confirmAll")
    await editor.message("Confirmed 3 segments")
    assert await page.run("search", phrase="Cow")


async def test_identical_open_segments_are_filled_on_request(editor):
    units = (f"<source>Lynx</source><target>{text}</target>" for text in ("Luchs$0", "", "Katze"))
    page = editor.open("same.xlf", xliff(*units))
    await page.run("confirm")
    assert '<target state="translated">Luchs' in page.text
    await editor.take_offer("1 other open segment")
    await until(lambda: page.text.count("Luchs") == 2)
    assert "needs-review" in page.text and "Katze" in page.text


async def test_trados_keeps_its_own_status(editor):
    page = editor.open("a.sdlxliff", trados("$0", 'conf="Draft"'))
    page.type(await page.ghost())
    await page.run("confirm")
    assert page.text == trados(TRANSLATION, 'conf="Translated"')


async def test_a_locked_segment_is_never_edited(editor):
    page = editor.open("a.sdlxliff", trados("Öffne$0", 'locked="true"'))
    assert await page.suggestions() == []
    assert await page.actions() == {}
    for command in ("confirm", "copySource", "insertTag", "useMatch"):
        with pytest.raises(JsonRpcException, match="locked"):
            await page.run(command)


async def test_next_and_previous_go_round_the_open_segments(po):
    page = po(("a", ""), ("b", "B$0"), '#, fuzzy\nmsgid "c"\nmsgstr "C"')
    for command, place in (("next", '"C$0"'), ("next", '"$0"'), ("previous", '"C$0"')):
        await page.run(command)
        assert f"msgstr {place}" in page.marked


@pytest.mark.parametrize("target", ["", "<target/>"])
async def test_a_missing_target_is_made_on_arrival(editor, target):
    page = editor.open("missing.xlf", "$0" + xliff(f"<source>{KNOWN}</source>{target}"))
    await page.run("next")
    assert "<target>$0</target>" in page.marked
    assert await page.ghost() == TRANSLATION


async def test_the_source_is_copied_and_tags_are_inserted_in_order(editor):
    source = 'A <g id="1">b</g> %s'
    page = editor.open("copy.xlf", xliff(f"<source>{source}</source><target>$0</target>"))
    for _ in range(3):
        await page.run("insertTag")
        page.type("x")
    assert '<target><g id="1">x</g>x%sx$0</target>' in page.marked
    with pytest.raises(JsonRpcException, match="all the tags"):
        await page.run("insertTag")
    await page.run("copySource")
    assert f"<target>{source}$0</target>" in page.marked


async def test_a_match_is_inserted_repaired(po):
    page = po((r"Say \"yes\" to Tom & 42.", "old$0"), ("Save the old spreadsheet.", ""))
    await page.run("useMatch", number=1)
    assert r'msgstr "Sag \"ja\" zu Tom & 42' in page.text
    await page.go_to('msgstr "$0"').run("useMatch", number=2)
    assert 'msgstr "Speichere die alte Tabellenblatt.$0"' in page.marked


@pytest.mark.parametrize(
    "entry", [f'#, fuzzy\nmsgid "{KNOWN}"\nmsgstr "Alt$0"', (KNOWN, f"{KNOWN}$0")]
)
async def test_a_fuzzy_or_copied_target_can_be_replaced(po, entry):
    page = po(entry)
    page.apply((await page.actions())[f"Replace with “{TRANSLATION}”"])
    assert f'msgstr "{TRANSLATION}"' in page.text


async def test_a_selection_becomes_a_term_that_the_next_draft_uses(po):
    page = po(("Open the old ledger.", "Öffne die alte Kladde."), ("Print the ledger.", ""))
    guess = await page.run("guessTerm", select="ledger")
    assert guess == {"source": "ledger", "target": "Kladde"}
    await page.run("addTerm", **guess)
    assert "Drucke die Kladde." in await page.go_to('msgstr "$0"\n').suggestions()


async def test_pre_translation_is_one_edit_for_review_above_a_threshold(editor, po):
    page = po((KNOWN, ""), ("Save the list.", ""), ("Save the old list.", "Mein Text"))
    before = editor.edit_count
    await page.run("pretranslate", minimum=95)
    assert page.text.count("#, fuzzy") == 1 and TRANSLATION in page.text
    await page.run("pretranslate", minimum=0)
    assert page.text.count("#, fuzzy") == 2 and "Speichere die Liste." in page.text
    assert "Mein Text" in page.text
    assert editor.edit_count == before + 2


async def test_checks_show_as_diagnostics_with_quick_fixes(po):
    page = po(("Wait 5 minutes.", "Warte 6$0 Minuten."), ("Delete %s now.", "Lösche jetzt."))
    placeholder, number = await page.diagnostics("placeholder-missing", "number-changed")
    assert (page.at(placeholder.range), page.at(number.range)) == ("%s", "6")
    page.apply((await page.actions())["Change to “5”"])
    assert "Warte 5 Minuten." in page.text
    await page.diagnostics("placeholder-missing")


async def test_a_long_document_is_checked_to_its_end(po):
    page = po(*[(f"Step {n}", f"Schritt {n}") for n in range(300)], ("Step 1000", "Schritt 999"))
    await page.diagnostics("number-changed")


async def test_a_segment_is_not_checked_while_it_is_being_typed(po):
    page = po(("Wait 5 minutes.", "Warte 6 Minuten."), ("Delete %s now.", "$0"))
    await page.diagnostics("number-changed")
    page.type("Lösche.")
    del page.client.diagnostics[page.uri]
    await page.diagnostics("number-changed")
    await page.go_to("Warte$0").run("prepare")
    await page.diagnostics("placeholder-missing", "number-changed")
