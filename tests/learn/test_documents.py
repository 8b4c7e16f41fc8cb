from pathlib import Path

import pytest

from bkb.bank import Order
from bkb.errors import BkbError
from bkb.formats import Skipped, Unit
from bkb.learn.documents import (
    DocumentPair,
    find_document_pairs,
    find_source,
    language_in_name,
    read_document_pair,
)
from bkb.text.languages import parse_language, parse_pair
from tests.bank.helpers import built, pairs_of, write

EN_DE = parse_pair("en", "de")


def read(folder, source, target, encoding="utf-8"):
    pair = DocumentPair(folder / "a.en.md", folder / "a.de.md")
    pair.source.write_bytes(source.encode())
    pair.target.write_bytes(target.encode(encoding))
    return list(read_document_pair(pair, EN_DE))


@pytest.mark.parametrize(
    ("target_code", "source", "target", "others"),
    [
        ("de", "guide.en.md", "guide.de.md", ["guide.fr.md", "other.de.md", "guide.md"]),
        ("de", "docs/en/a/b.md", "docs/de/a/b.md", ["docs/de/b.md"]),
        ("de", "en.txt", "de.txt", ["en.po", "de.po"]),
        ("de", "how-to_en.md", "how-to_de.md", []),
        ("de", "README.md", "README-de.md", ["tour.md", "tour-de.md"]),
        ("pt-BR", "a.en-US.md", "a.pt_BR.md", ["a.pt.md"]),
        ("zh-Hans", "a.md", "a.zh-cn.md", ["a.zh-TW.md"]),
    ],
)
def test_finds_pairs_by_name(target_code, source, target, others):
    paths = map(Path, [*others, source, target])
    found = find_document_pairs(paths, parse_pair("en", target_code))
    assert found == [(Path(source), Path(target))]


def test_finds_the_source_beside_a_translation(tmp_path):
    source, target = tmp_path / "[x]" / "en" / "a.md", tmp_path / "[x]" / "de" / "a.md"
    source.parent.mkdir(parents=True)
    source.touch()
    assert language_in_name(target) == parse_language("de")
    assert find_source(target) == (source, parse_language("en"))
    assert find_source(source) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_pairs_across_wrapping_and_styles(tmp_path, encoding):
    source = "# Oven\n\nHeat the oven to\n200 degrees.\n\n```\nheat 200\n```\n\n- Wear gloves.\n"
    target = "Ofen\r\n====\r\n\r\nOfen auf 200 Grad heizen.\r\n\r\n* Handschuhe tragen.\r\n"
    assert read(tmp_path, source, target, encoding) == [
        Unit("Oven", "Ofen", 1),
        Unit("Heat the oven to 200 degrees.", "Ofen auf 200 Grad heizen.", 4),
        Unit("Wear gloves.", "Handschuhe tragen.", 6),
    ]


def test_leaves_out_what_is_missing_or_untranslated(tmp_path):
    source = (
        "Set 200 degrees.\n\n## Care\n\nWipe it with a cloth.\n\nWait for 15 minutes.\n\nIt is hot."
    )
    target = "200 Grad einstellen.\n\nWarten Sie 15 Minuten.\n\nIt is hot."
    reading = read(tmp_path, source, target)
    sources = [item.source for item in reading if isinstance(item, Unit)]
    assert sources == ["Set 200 degrees.", "Wait for 15 minutes."]
    assert sum(isinstance(item, Skipped) for item in reading) == 3


def test_a_build_pairs_by_the_words_that_the_bank_knows(tmp_path):
    source = write(tmp_path / "a.en.md", "- Save every old list\n- Print each new page\n")
    target = write(tmp_path / "a.de.md", "- Drucke je neue Seite\n")
    wanted = ("Print each new page", "Drucke je neue Seite")
    assert wanted not in [
        item[:2] for item in read_document_pair(DocumentPair(source, target), EN_DE)
    ]
    with built(tmp_path) as bank:
        bank.build(Order([source, target]))
        assert wanted in pairs_of(bank)


def test_names_a_file_in_an_unknown_encoding(tmp_path):
    with pytest.raises(BkbError, match=r"a\.de\.md.*Save it as UTF-8"):
        read(tmp_path, "Greetings", "Grüße", "latin-1")
