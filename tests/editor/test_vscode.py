"""A translator's day in real VS Code. Each test works in a file of its own."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.editor.vscode import FIRST_RUN, running_vscode, write_settings
from tests.server.client import catalog, xliff

LID, PENUTUP = "Close the lid until it clicks.", "Tutup penutup sehingga berbunyi klik."
SAFE, SELAMAT = "Keep this manual in a safe place.", "Simpan manual ini di tempat yang selamat."
WET, BASAH = (
    "Do not use the appliance if the plug is wet.",
    "Jangan gunakan perkakas jika palam basah.",
)

FILES = {
    "typing.po": catalog((LID, ""), (SAFE, ""), (WET, "")),
    "panel.po": catalog(("Do not use the appliance if the lid is wet.", "")),
    "checks.po": catalog(("Wait 5 minutes.", "Tunggu 6 minit."), (SAFE, ""), (LID, "")),
    "job.xlf": xliff(
        f"<source>{SAFE}</source>\n",
        '<source>Press <g id="1">Zap</g>.</source>\n<target/>',
    ),
    "table.tsv": f"en\tms\n{SAFE}\t\n",
    "guide.en.md": f"# Safety instructions\n\n{SAFE} {WET}\n\n- {LID}\n",
    "bundled.po": catalog((LID, "")),
}


def prepare(workspace):
    for name, text in FILES.items():
        in_malay = text.replace("Language: de", "Language: ms").replace('"de"', '"ms"')
        (workspace / name).write_text(in_malay, encoding="utf-8")


@pytest.fixture(scope="module")
def window(workspace, tmp_path_factory):
    prepare(workspace)
    with running_vscode(workspace, tmp_path_factory.mktemp("home")) as code:
        code.open("chapter.po")
        code.go_to(24, 9)
        code.expect_ghost(PENUTUP, FIRST_RUN)
        yield code


@pytest.fixture
def code(window):
    window.press("Escape")
    window.command("Notifications: Clear All Notifications")
    return window


def test_ghost_text_is_taken_typed_over_and_confirmed(code):
    code.open("typing.po")
    code.go_to(5, 9)
    code.expect_ghost(PENUTUP)
    code.press("Control+ArrowRight", "Control+ArrowRight")
    code.expect_cursor(5, len('msgstr "Tutup penutup') + 1)
    code.type(" seh")
    code.accept("ingga berbunyi klik.")
    code.press("Control+Enter")
    code.expect_ghost(SELAMAT)

    code.press("Alt+/")
    expect(code.hover).to_contain_text(re.compile(r"memory\.tmx:10\s+match"))
    code.press("Escape", "Escape")
    expect(code.ghost).to_have_count(0)
    code.press("Tab")  # with no ghost text, this asks for some
    code.accept(SELAMAT)
    code.press("Control+Enter")
    code.expect_ghost(BASAH)

    code.press("Alt+]")
    code.expect_other_ghost(BASAH)
    expect(code.status).to_contain_text(re.compile(r"en → ms · 30\d examples · 2/3 done"))
    saved = code.saved("typing.po")
    assert f'msgstr "{PENUTUP}"' in saved and f'msgstr "{SELAMAT}"' in saved


def test_a_hover_shows_the_example_and_leads_to_it(code):
    code.open("panel.po")
    code.expect_text("90%")
    code.go_to(4, 25)
    code.command("Show or Focus Hover")
    expect(code.hover).to_contain_text("appliance → perkakas")
    expect(code.hover.get_by_role("img", name="Word links")).to_be_visible()
    code.hover.get_by_text(re.compile(r"memory\.tmx:\d+")).first.click()
    expect(code.editor.locator(".tab.active")).to_contain_text("memory.tmx")


def test_the_panel_has_matches_a_concordance_and_ways_to_mend_examples(code):
    code.open("panel.po")
    code.go_to(4, 41)
    code.command("Look Up the Selection's Examples")
    panel = code.panel("#segment")
    expect(panel.locator("summary").first).to_contain_text("penutup", ignore_case=True)
    best = panel.locator("#segment article").first
    expect(best.locator("del")).to_have_text("plug")
    expect(best.locator("ins")).to_have_text("lid")

    code.open("panel.po")
    code.go_to(5, 9)
    code.expect_ghost("Jangan")
    code.press("Control+1")
    code.expect_text('msgstr "Jangan gunakan perkakas jika penutup basah."')

    best.get_by_text("Forget").click()
    expect(best).not_to_contain_text(BASAH)
    code.notified("Forgot").get_by_text("Undo").click()
    expect(best).to_contain_text(BASAH)
    best.get_by_text("Correct").click()
    code.answer("corrected translation", "<b>Jangan</b>")
    expect(best.locator(".target")).to_have_text("<b>Jangan</b>")
    code.notified("Corrected").get_by_text("Undo").click()
    expect(best).to_contain_text(BASAH)


def test_trees_are_edited_by_mouse_and_keyboard(code):
    code.open("typing.po")
    code.go_to(4, 9)
    code.command("Show the Closest Example's Trees")
    trees = code.panel("#picture svg")
    lines = trees.locator("#picture line")
    before = lines.count()
    trees.locator('[data-side="source"][data-word="0"]').click()
    trees.locator('[data-side="target"][data-word="0"]').click()
    expect(lines).to_have_count(before - 1)
    code.press("Enter", "ArrowUp", "Enter")
    expect(lines).to_have_count(before)
    code.command("View: Close Editor")


def test_a_warning_is_fixed_a_file_pre_translated_and_the_bank_rebuilt(code):
    code.open("checks.po")
    expect(code.editor.locator(".squiggly-warning")).to_be_visible()
    code.go_to(5, 16)
    expect(code.editor.locator(".lightBulbWidget")).to_be_visible()
    code.press("Control+.")
    expect(code.page.locator(".action-widget").first).to_contain_text("Change to “5”")
    code.press("Enter")
    code.expect_text("Tunggu 5 minit.")
    expect(code.editor.locator(".squiggly-warning")).to_have_count(0)

    code.command("Pre-translate the File or Selection")
    code.pick("Exact matches only")
    code.notified("Drafted 2 segments")
    assert code.saved("checks.po").count("#, fuzzy") == 2
    code.press("Control+z")
    expect(code.editor).not_to_contain_text("fuzzy")
    assert "fuzzy" not in code.saved("checks.po")

    code.command("Rebuild the Bank")
    code.notified("memory.tmx (300)")
    code.command("Choose Memories")
    expect(code.page.locator(".quick-input-list")).to_contain_text("300 pairs")


def test_xliff_gets_its_targets_tags_states_and_a_term(code):
    code.open("job.xlf")
    code.command("Go to the Next Open Segment")
    code.accept(SELAMAT)
    code.press("Control+Enter")
    code.expect_text('<target state="translated">')
    line = "<target>"
    code.expect_cursor(5, len(line) + 1)
    for typed, tag in (("Tekan ", '<g id="1">'), ("Zup", "</g>")):
        code.type(typed)
        code.press("Escape", "Control+,")
        line += typed + tag
        code.expect_cursor(5, len(line) + 1)  # the tag may be on show as ghost text before it is in
    code.type(".")
    code.press("Escape", "Control+Enter")
    code.notified("No other segment is open")
    assert '<target state="translated">Tekan <g id="1">Zup</g>.</target>' in code.saved("job.xlf")

    code.go_to(5, len('<target state="translated">Tekan <g id="1">Z') + 1)
    code.command("Go to the Previous Open Segment")
    code.press("Control+F2")
    code.answer("The source term", "Zap")
    code.answer("Its translation", "Zup")
    code.command("Show or Focus Hover")
    expect(code.hover).to_contain_text("Term: Zap → Zup")


def test_a_table_s_cell_gets_ghost_text(code):
    code.open("table.tsv")
    code.command("Go to the Next Open Segment")
    code.accept(SELAMAT)
    assert code.saved("table.tsv") == f"en\tms\n{SAFE}\t{SELAMAT}\n"


def test_markdown_is_translated_beside_its_source(code):
    code.open("guide.en.md")
    code.command("Start a Translation of This File")
    for sentence in ("Arahan keselamatan", SELAMAT, BASAH, PENUTUP):
        code.accept(sentence)
        code.press("Control+Enter")
    code.notified("No other segment is open")
    expect(code.status).to_contain_text("4/4 done")
    assert code.saved("guide.ms.md") == f"# Arahan keselamatan\n\n{SELAMAT} {BASAH}\n\n- {PENUTUP}"


def test_with_no_server_anywhere_the_bundled_wheel_is_set_up(code, tmp_path):
    code.open("bundled.po")
    write_settings(code.home, "Machine", {})
    code.notified("Setting up bkb")
    code.go_to(5, 9)
    code.expect_ghost(PENUTUP, FIRST_RUN)

    (bkb,) = code.home.glob("data/User/globalStorage/bkb.bkb/server-*/bin/bkb")
    demo = [bkb, "demo", "--no-editor", "sample"]
    assert PENUTUP in subprocess.check_output(demo, cwd=tmp_path, encoding="utf-8")
