import pytest

from tests.server.client import catalog, xliff

KNOWN = "Open the new file."


async def test_an_empty_target_gets_a_translation_that_no_example_has(po):
    page = po(("Print the table.", "$0"))
    assert (await page.ghost()).startswith("Drucke")
    assert "Drucke die Tabelle." in await page.suggestions()


async def test_it_follows_half_a_word_and_another_wording(po):
    page = po((KNOWN, "Öf$0"))
    assert await page.ghost() == "fne die neue Datei."
    page.type("fne bitte die n")
    assert (await page.ghost()).startswith("eue")


@pytest.mark.parametrize(
    "entry",
    [
        f'msgid "{KNOWN}$0"\nmsgstr ""',
        f'msgid "{KNOWN}"\nmsgstr ""$0',
        f'msgid "{KNOWN}"\nmsgstr $0""',
        f'# a comment$0\nmsgid "{KNOWN}"\nmsgstr ""',
        f'msgid "{KNOWN}"\nmsgstr "\\$0n"',
    ],
)
async def test_nothing_is_offered_outside_a_target(po, entry):
    assert await po(entry).suggestions() == []


async def test_in_a_finished_target_only_what_fits_is_offered(po):
    page = po((KNOWN, "Öffne die $0Datei."))
    assert await page.ghost() == "neue "
    page.type("neue ")
    assert await page.ghost() == ""


@pytest.mark.parametrize(
    ("name", "text", "ghost"),
    [
        ("a.po", catalog((r"Say \"yes\" to Tom & Ann.", "$0")), r"Sag \"ja\" zu Tom & Ann, bitte."),
        (
            "a.po",
            catalog('msgid ""\n"Open the "\n"new file."\nmsgstr ""\n"Öffne "\n"die $0"'),
            "neue Datei.",
        ),
        (
            "a.po",
            catalog(f'msgid "x"\nmsgid_plural "{KNOWN}"\nmsgstr[0] ""\nmsgstr[1] "$0"'),
            "Öffne die neue Datei.",
        ),
        (
            "a.xlf",
            xliff('<source>Say "yes" to Tom &amp; Ann.</source><target>$0</target>'),
            'Sag "ja" zu Tom &amp; Ann, bitte.',
        ),
        ("a.tsv", f"en\tde\r\n{KNOWN}\t$0\r\n", "Öffne die neue Datei."),
        ("a.csv", 'en,de\n"Say ""yes"" to Tom & Ann.","$0"\n', 'Sag ""ja"" zu Tom & Ann, bitte.'),
    ],
)
async def test_it_is_spelt_for_the_format(editor, name, text, ghost):
    assert await editor.open(name, text).ghost() == ghost


async def test_inline_tags_are_carried_over(editor):
    unit = '<source>Open the <g id="1">new</g> file.<x id="2"/></source><target>$0</target>'
    whole = max(await editor.open("tags.xlf", xliff(unit)).suggestions(), key=len)
    assert [whole.count(tag) for tag in ('<g id="1">', "</g>", '<x id="2"/>')] == [1, 1, 1]


async def test_it_is_taken_a_word_at_a_time_with_placeholders_whole(po):
    page, words = po(("Delete %s now.", "L$0")), []
    while word := await page.run("nextWord"):
        words.append(word)
        page.type(word)
    assert words == ["ösche", " %s", " jetzt", "."]


async def test_quick_presses_take_the_words_that_were_on_show(po):
    page = po(("Print the new list or the old table.", "$0"))
    await page.run("chooseAlternative")
    await page.run("chooseAlternative")
    shown, *_ = await page.suggestions()
    while not page.text.endswith(f'"{shown}"\n'):
        page.type(word := await page.run("nextWord"))
        assert word and word in shown


async def test_alternatives_come_in_turn_and_differ(po):
    page = po(("Print the new list or the old table.", "$0"))
    shown = await page.ghost()
    await page.run("chooseAlternative")
    other, *_ = await page.suggestions()
    assert other != shown
    assert other.startswith(await page.run("nextWord"))
    await page.run("chooseAlternative", step=-1)
    assert (await page.suggestions())[0] == shown


async def test_characters_that_are_no_line_ends_do_not_shift_positions(po):
    page = po(("😀\u2028\x0c", "😀\u2028$0"), (KNOWN, ""))
    page.type("\x85😀")
    page.go_to('file."\nmsgstr "$0').type("Öffne ")
    assert await page.ghost() == "die neue Datei."


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.po", catalog('msgid "Broken\nmsgstr "', (KNOWN, "$0"), "msgs")),
        (
            "a.xlf",
            xliff(
                "<source>a</source><target><g id=", f"<source>{KNOWN}</source><target>$0</target>"
            ),
        ),
    ],
)
async def test_it_works_around_damage(editor, name, text):
    assert await editor.open(name, text).ghost() == "Öffne die neue Datei."


async def test_a_segment_past_the_limit_is_refused_and_the_next_one_works(editor, po):
    page = po(("word " * 20_001, "$0"), (KNOWN, ""))
    assert await page.ghost() == ""
    await editor.message("100,000 characters")
    assert await page.go_to('file."\nmsgstr "$0').ghost() == "Öffne die neue Datei."


async def test_completion_lists_terms_tags_and_fragments(po):
    page = po(("Open the spreadsheet %s.", "Tab$0"))
    items = await page.completions()
    assert {"Tabellenblatt", "%s"} <= items.keys()
    assert any("Öffne" in label for label in items)
    page.apply([items["Tabellenblatt"].text_edit])
    assert 'msgstr "Tabellenblatt"' in page.text
