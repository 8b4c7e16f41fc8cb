import subprocess
import sys

import pytest

from tests.bank.helpers import PAIRS, po, tmx, write
from tests.cli.helpers import bkb


def exported(options=""):
    rows = bkb(f"export --format jsonl {options}").objects
    return [(row["source"], row["target"]) for row in rows]


def check_refused(command, complaint):
    result = bkb(command)
    assert result.code != 0
    assert complaint in result.errors


def test_help_does_not_load_the_engine():
    code = "import sys, bkb.cli; print({'numpy', 'numba', 'regex'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_bare_build_finds_the_files_and_says_what_each_gave(folder):
    tmx(folder / "memory.tmx", PAIRS)
    po(folder / "de.po", [("Yes", "Ja"), ("No", "")])
    assert bkb("build").text.replace("\\", "/").splitlines() == [
        "de.po: 1 pair",
        "  skipped 1: not translated (line 7)",
        "memory.tmx: 64 pairs",
        ".bkb/en-de: 65 examples, 0 terms",
    ]


def test_a_named_bank_remembers_its_sources_and_their_removal(folder):
    tmx(folder / "old.tmx", PAIRS[:2])
    tmx(folder / "new.tmx", PAIRS[2:4])
    bkb("build old.tmx --bank mine")
    bkb("build new.tmx --bank mine")
    assert exported("--bank mine") == PAIRS[:4]
    assert "old.tmx: removed" in bkb("build --remove old.tmx --bank mine").lines
    assert exported("--bank mine") == PAIRS[2:4]
    assert not (folder / ".bkb").exists()


def test_a_glossary_takes_the_languages_of_the_bank(folder):
    tmx(folder / "memory.tmx", PAIRS)
    write(folder / "words.tsv", "list\tVerzeichnis\n")
    bkb("build")
    assert bkb("build --glossary words.tsv").lines[-1].endswith("64 examples, 1 term")


def test_files_that_name_no_languages_need_them_given(folder):
    write(folder / "pairs.tsv", "Yes\tJa\n")
    check_refused("build pairs.tsv", "--source and --target")
    assert not (folder / ".bkb").exists()
    bkb("build pairs.tsv --source en --target de")
    assert exported() == [("Yes", "Ja")]


def test_of_several_languages_one_must_be_chosen(folder):
    po(folder / "de.po", [("Yes", "Ja")])
    po(folder / "fr.po", [("Yes", "Oui")], "fr")
    check_refused("build", "en to de, en to fr")
    bkb("build --target de")
    bkb("build --target fr")
    check_refused("export --format tsv", "several banks")
    assert exported("--target fr") == [("Yes", "Oui")]


def test_the_configuration_gives_a_bank_for_each_target_from_any_subfolder(folder, monkeypatch):
    po(folder / "po/de.po", [("Yes", "Ja")])
    po(folder / "po/fr.po", [("Yes", "Oui")], "fr")
    write(folder / "bkb.toml", 'source = "en"\ntarget = ["de", "fr"]\n')
    monkeypatch.chdir(folder / "po")
    bkb("build")
    assert sorted(path.name for path in folder.glob(".bkb/en-*")) == ["en-de", "en-fr"]


def test_a_missing_source_is_a_warning_but_a_named_unreadable_one_a_failure(folder):
    memory = tmx(folder / "memory.tmx", PAIRS)
    bkb("build memory.tmx")
    memory.unlink()
    result = bkb("build")
    assert (result.code, "memory.tmx is missing" in result.errors) == (0, True)
    assert "memory.tmx: 64 pairs, kept from an earlier build" in result.lines
    write(folder / "notes.docx", "")
    check_refused("build notes.docx", "notes.docx")
    assert exported() == PAIRS


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("build memroy.tmx", "memroy.tmx does not exist"),
        ("build memory.tmx --bank .", "holds other files"),
        ("build memory.tmx --source en --target 12", "12"),
        ("build --remove memory.tmx", "no bank"),
        ("match", "Run `bkb build`"),
        ("match --bank nowhere", "no bank in nowhere"),
    ],
)
def test_a_mistake_is_explained_and_leaves_no_bank(folder, command, complaint):
    tmx(folder / "memory.tmx", PAIRS)
    check_refused(command, complaint)
    assert not list(folder.rglob("record.sqlite"))


def test_the_names_of_documents_give_the_languages(folder):
    write(folder / "guide.md", "Wash the rice well.\n")
    write(folder / "guide.de.md", "Wasche den Reis gut.\n")
    write(folder / "guide.fr.md", "Lavez bien le riz.\n")
    check_refused("build", "en to de, en to fr")
    assert bkb("build --target de").code == 0
    assert exported() == [("Wash the rice well.", "Wasche den Reis gut.")]
