import pytest

from bkb.align.grids import MAX_TOKENS
from tests.cli.helpers import bkb


def align(folder, source, target, options=""):
    for name, text in ("en.txt", source), ("ms.txt", target):
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return bkb(f"align en.txt ms.txt --source en --target ms {options}")


def test_each_line_gets_a_line_of_links(folder):
    result = align(folder, "computer system.\n\nLinux\n", "sistem komputer.\nkosong\nLinux\n")
    assert result.lines == ["0-1 1-0 2-2", "", "0-0"]


def test_tokenized_words_are_what_spaces_separate(folder):
    result = align(folder, "computer,  system.\n", "sistem. komputer,\n", "--tokenized")
    assert result.lines == ["0-1 1-0"]


def test_a_glossary_anchors_links(folder):
    (folder / "terms.tsv").write_text("en\tms\nred\tmerah\ncar\tkereta\n")
    assert align(folder, "red car", "kereta merah", "--glossary terms.tsv").lines == ["0-1 1-0"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(folder, encoding):
    source = "Linux\r\ncomputer system\r\n".encode(encoding)
    assert align(folder, source, "Linux\nsistem komputer").lines == ["0-0", "0-1 1-0"]


def test_empty_files_have_no_links(folder):
    assert align(folder, "", "")[:2] == (0, b"")


def test_an_endless_line_is_named_and_left_unlinked(folder):
    result = align(folder, "Linux\n" + "word " * (MAX_TOKENS + 1), "Linux\nkata")
    assert result.lines == ["0-0", ""]
    assert "en.txt:2" in result.errors


@pytest.mark.parametrize(
    ("source", "message"),
    [("one\ntwo\n", "en.txt has 2 lines but ms.txt has 1"), (b"caf\xe9\n", "en.txt:1")],
)
def test_bad_files_are_refused(folder, source, message):
    result = align(folder, source, "satu\n")
    assert result.code
    assert message in result.errors
