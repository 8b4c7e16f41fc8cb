import json

import pytest
from typer.testing import CliRunner

from bkb.bank import Bank
from bkb.cli import app
from bkb.errors import BkbError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(command):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    return result.exit_code, result.stdout


def objects(command):
    return [json.loads(line) for line in run(f"{command} --json")[1].splitlines()]


def write_catalog(folder, *pairs):
    entries = [f'msgid "{source}"\nmsgstr "{target}"\n' for source, target in pairs]
    text = "\n".join(['msgid ""\nmsgstr "Language: de\\n"\n', *entries])
    (folder / "app.po").write_text(text, encoding="utf-8")


def test_check_names_the_segment_and_fails_without_needing_a_bank(folder):
    write_catalog(folder, ("Open", "Öffnen"), ("Hi %s", "Hallo"), ("Later", ""))
    (finding,) = objects("check app.po")
    assert finding.items() >= {"segment": 1, "line": 7, "severity": "error"}.items()
    status, output = run("check app.po")
    assert status == 1
    assert output.startswith("app.po:7: error: The translation lacks the placeholder “%s”.")
    assert not (folder / ".bkb").exists()


def test_hints_pass_and_warnings_pass_on_request(folder):
    write_catalog(folder, ("Done.", "Fertig"))
    assert run("check app.po")[0] == 0
    write_catalog(folder, ("Page 14", "Seite 41"))
    assert (run("check app.po")[0], run("check app.po --errors-only")[0]) == (1, 0)


def test_drafts_are_checked_unless_that_is_declined(folder):
    (folder / "de.po").write_text('#, fuzzy\nmsgid "Hi %s"\nmsgstr "Hallo"\n')
    assert (run("check de.po")[0], run("check de.po --skip-drafts")[0]) == (1, 0)


def test_check_reads_markdown_beside_its_source(folder):
    (folder / "a.en.md").write_text("# Oven\n\nSet it to 200 degrees.\n")
    (folder / "a.de.md").write_text("# Ofen\n\n\nAuf 220 Grad stellen.\n")
    assert [(each["line"], each["code"]) for each in objects("check a.de.md")] == [
        (4, "number-changed")
    ]


def test_check_asks_for_languages_that_a_file_lacks(folder):
    (folder / "job.tsv").write_text("Go\tLos\n")
    with pytest.raises(BkbError, match=r"job\.tsv.*--target"):
        run("check job.tsv")


def test_analyze_counts_words_by_band(folder):
    with Bank.create(folder / "bank", ("en", "de")) as bank:
        bank.confirm("Close the lid very slowly", "Deckel sehr langsam schließen")
    sources = ["Close the lid very slowly", "Open the lid very slowly", "Eat well", "Eat well"]
    rows = [f"{source}\t\n" for source in sources]
    (folder / "job.en-de.tsv").write_text("".join([*rows, "Stop\tHalt\n"]))
    bands = objects("analyze job.en-de.tsv --bank bank")
    words = {each["band"]: each["words"] for each in bands if each["segments"]}
    assert words == {"100%": 5, "75-84%": 5, "new": 2, "repetition": 2, "translated": 1}


def test_analyze_takes_a_document_that_has_no_translation_yet(folder):
    (folder / "a.md").write_text("# Oven\n\nHeat it.\n\n```\nnot counted\n```\n")
    total = run("analyze a.md --target de")[1].splitlines()[-1]
    assert total.split()[:3] == ["total", "2", "3"]


def test_pair_prints_a_pair_a_line(folder):
    (folder / "a.en.md").write_text("# Oven\n\nSet it to\n**200** degrees.\n")
    (folder / "a.de.md").write_text("# Ofen\n\nAuf **200** Grad stellen.\n")
    expected = "Oven\tOfen\nSet it to **200** degrees.\tAuf **200** Grad stellen.\n"
    assert run("pair a.en.md a.de.md") == (0, expected)


def test_pair_numbers_lines_from_zero_and_counts_blank_ones(folder):
    (folder / "one").write_text("Anna came in 1990.\nShe stayed in Bern.\n\nOtto left Zermatt.\n")
    (folder / "two").write_text("Anna kam 1990 und blieb in Bern.\nOtto ging aus Zermatt.\n")
    beads = objects("pair one two --lines --source en --target de")
    lines = [(bead["source_lines"], bead["target_lines"]) for bead in beads]
    assert lines == [([0, 1], [0]), ([3], [1])]


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("job.xlf", "", "breaks off"),
        ("job.xlf", "<html>Please sign in</html>", "breaks off"),
        ("job.xlf", '<xliff version="1.2"><file><body><trans-unit id="1"/>', "breaks off"),
        ("memory.tmx", "<tmx/>", "only be learned from"),
    ],
)
def test_check_does_not_pass_what_it_could_not_read(folder, name, text, complaint):
    (folder / name).write_text(text)
    with pytest.raises(BkbError, match=complaint):
        run(f"check {name} --target de")
