from tests.bank.helpers import tmx
from tests.server.client import catalog, running_editor, until
from tests.structure.banks import needs_parser


@needs_parser
async def test_patterns_are_mined_in_the_background_and_shown_on_a_verb(tmp_path):
    nouns = {"file": "Datei", "list": "Liste", "page": "Seite"}
    pairs = [(f"We print the {noun}.", f"Wir drucken die {nouns[noun]}.") for noun in nouns]
    tmx(tmp_path / "memory.tmx", pairs)
    async with running_editor(tmp_path.resolve()) as editor:
        await editor.open("first.po", catalog(("Open the page.", "$0"))).run("prepare")
        page = editor.open("second.po", catalog(("They pri$0nt the table.", "")))

        async def has_pattern():
            return "print N → **drucken N**" in await page.hover()

        await until(has_pattern)
        assert "print the page → drucken die Seite" in await page.hover()
