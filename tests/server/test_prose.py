"""A Markdown or text translation, open beside its source."""

import os

import pytest

from tests.bank.helpers import write

SOURCE = (
    "# Open the new file.\n\nPrint the old list. Save the empty page.\n\nClose the new table.\n"
)
HEADING = "# Öffne die neue Datei.\n\n"


@pytest.fixture
def pair(editor, request):
    """Opens the source and a translation. A folder of its own keeps each test's apart."""

    def open_pair(translation, suffix="md"):
        folder = editor.root / f".{abs(hash(request.node))}"
        source = editor.open(write(folder / f"guide.en.{suffix}", SOURCE), SOURCE)
        return source, editor.open(folder / f"guide.de.{suffix}", translation)

    return open_pair


async def sentence(source, page):
    beside = (await page.run("locate"))["beside"]
    assert beside["uri"] == source.uri
    return source.at(beside["range"])


async def test_a_document_is_translated_from_nothing_by_keys_alone(pair):
    _, page = pair("$0")
    await page.run("next")
    for _ in range(4):
        page.type(await page.ghost())
        await page.run("confirmAndGoOn")
    assert page.text.rstrip() == (
        f"{HEADING}Drucke die alte Liste. Speichere die leere Seite.\n\nSchließe die neue Tabelle."
    )
    await page.status(done=4, total=4)


async def test_the_source_sentence_is_followed_as_either_file_changes(pair):
    source, page = pair(f"{HEADING}Drucke die alte Liste. $0")
    assert await sentence(source, page) == "Save the empty page."
    source.go_to("# $0Open").type("Please: ")
    source.go_to("the $0empty").replace(source.cursor, source.cursor + len("empty"), "small")
    assert await sentence(source, page) == "Save the small page."
    assert await page.ghost() == "Speichere die kleine Seite."


async def test_the_source_is_widened_narrowed_and_moved(pair):
    source, page = pair(f"{HEADING}Drucke und speichere$0")
    for command, expected in (
        ("widen", "Print the old list. Save the empty page."),
        ("narrow", "Print the old list."),
        ("nextSource", "Save the empty page."),
        ("previousSource", "Print the old list."),
        ("widen", "Print the old list. Save the empty page."),
    ):
        await page.run(command)
        assert await sentence(source, page) == expected
    await page.run("confirm")
    best = (await page.run("describe"))["matches"][0]
    assert (best["score"], best["example"]["origin"]) == (100, "guide.de.md:3")
    await page.run("forget", id=best["example"]["id"])


async def test_a_word_s_counterpart_is_found_in_the_other_file(pair):
    source, page = pair(f"{HEADING}Drucke die al$0te Liste.")
    (found,) = await page.run("counterparts")
    assert (found["uri"], source.at(found["range"])) == (source.uri, "old")
    assert "Source: Print the old list." in await page.hover()
    assert "alte" in await source.go_to("ol$0d").hover()


async def test_plain_text_works_with_its_source_closed(pair):
    source, page = pair(f"{HEADING}$0", "txt")
    source.close()
    assert await page.ghost() == "Drucke die alte Liste."


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
async def test_a_source_reached_through_a_link_keeps_its_address(editor, tmp_path):
    write(editor.root / ".linked" / "guide.en.md", SOURCE)
    (tmp_path / "link").symlink_to(editor.root)
    source = editor.open(tmp_path / "link" / ".linked" / "guide.en.md", SOURCE)
    page = editor.open(source.path.with_name("guide.de.md"), "# $0")
    assert await sentence(source, page) == "Open the new file."


async def test_an_ordinary_document_is_left_alone(editor):
    page = editor.open("README.md", "Open the new file.$0")
    assert (await page.run("locate"), await page.suggestions(), await page.hover()) == (
        None,
        [],
        None,
    )
