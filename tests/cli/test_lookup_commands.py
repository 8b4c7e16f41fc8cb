import pytest

from tests.bank.helpers import PAIRS, tmx, write
from tests.cli.helpers import bkb

TAGGED = (
    '<ph x="1">&lt;br/&gt;</ph>Print the page.',
    '<ph x="1">&lt;br/&gt;</ph>Drucke die Seite.',
)


@pytest.fixture(autouse=True)
def bank(folder):
    tmx(folder / "memory.tmx", [*PAIRS, TAGGED])
    write(folder / "terms.tsv", "en\tde\nfolder\tOrdner\n")
    assert bkb("build").code == 0


def test_match_gives_an_object_for_each_line(folder):
    found, blank, unknown = bkb("match --json --limit 2", "Open the new file!\r\n\nZebra").objects
    assert found["source"] == "Open the new file!"
    assert [match["score"] for match in found["matches"]] == [99, 74]
    assert found["matches"][0] == {
        "id": 1,
        "score": 99,
        "source": "Open the new file.",
        "target": "Öffne die neue Datei.",
        "origin": f"{folder / 'memory.tmx'}:2",
    }
    assert blank["matches"] == unknown["matches"] == []


def test_match_keeps_to_its_minimum_and_to_one_line_for_each():
    lines = bkb("match --min 100", "Zebra\nOpen the new file.\n").lines
    assert lines == ["", "100% Open the new file. → Öffne die neue Datei. (memory.tmx:2)"]


@pytest.mark.parametrize(
    ("data", "complaint"),
    [(b"Open\n\xd6ffne\n", "Line 2 of the input is not UTF-8"), (b"a" * 600_000, "100,000")],
    ids=["encoding", "length"],
)
def test_unfit_input_is_refused_with_its_line(data, complaint):
    result = bkb("match", data)
    assert (result.code, complaint in result.errors) == (1, True)


@pytest.mark.parametrize(
    ("phrase", "side", "translation"), [("page", "source", "Seite"), ("Seite", "target", "page")]
)
def test_search_looks_on_both_sides_and_counts_offsets_without_codes(phrase, side, translation):
    (found,) = bkb(f"search {phrase} --json").objects
    assert (found["side"], found["translation"], found["count"]) == (side, translation, 17)
    newest = found["examples"][0]
    assert (newest["source"], newest["source_spans"]) == ("Print the page.", [[10, 14]])
    assert (newest["target"], newest["target_spans"]) == ("Drucke die Seite.", [[11, 16]])


def test_search_marks_the_words_or_says_that_there_are_none():
    assert "  Speichere die leere [Tabelle]." in bkb("search table").lines
    assert bkb("search zebra")[1:] == (b"", "No example has “zebra”.\n")


def test_export_lists_examples_and_terms_without_codes():
    rows = bkb("export --format jsonl").objects
    assert all(row.keys() >= {"id", "kind", "source", "target", "origin"} for row in rows)
    assert [(row["kind"], row["source"]) for row in rows[-2:]] == [
        ("example", "Print the page."),
        ("term", "folder"),
    ]


def test_an_exported_tmx_builds_the_same_bank(folder):
    exported = bkb("export --format tmx").data
    (folder / "again.tmx").write_bytes(exported)
    bkb("build again.tmx --bank copy")
    assert bkb("export --format tmx --bank copy").data == exported


def test_an_exported_table_has_a_row_for_each_pair():
    assert "\t".join(PAIRS[5]) in bkb("export --format tsv").text.splitlines()
