from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bkb.errors import BkbError
from bkb.formats import (
    Change,
    Edit,
    Status,
    apply_edits,
    load_document,
    open_document,
    write_atomically,
)
from tests.formats.helpers import catalog, xliff

PO_ENTRIES = (
    '#, fuzzy\r\nmsgctxt "c"\r\nmsgid "a\\n"\r\n"b"\r\nmsgstr "x"\r\n\r\n#~ msgid "old"\n\n'
    'msgid "a"\nmsgid_plural "b"\nmsgstr[0] ""\nmsgstr[1] "😀"\n\n'
)
XLIFF_UNITS = (
    '<group><trans-unit><source>a<x id="1"/></source><target>b&amp;</target></trans-unit></group>'
    '<trans-unit><source>a</source><seg-source><mrk mtype="seg" mid="1">a</mrk>'
    '<mrk mtype="seg" mid="2">b</mrk></seg-source></trans-unit>\r\n'
)
DOCUMENTS = {
    "a.po": catalog(PO_ENTRIES * 3),
    "a.xlf": xliff(XLIFF_UNITS * 3),
    "a.csv": "en,de\n" + 'a,b\r\n"c\nd","e""f"\ng\n\n' * 3,
    "a.tsv": "en\tde\n" + 'a\tb\r\n"c"\t"d""e"\nf\t\n' * 3,
}
KEYS = st.sampled_from(
    [
        *['"', "\\", "\n", "\r", "\t", ",", "<", ">", "&", "#", "x", "", "\u2028", "<!--", "-->"],
        *["msgid ", 'msgstr "', '<group translate="no">', "</target>", "<trans-unit>"],
    ]
)
TARGETS = st.text("aé \n\",<&\\'", max_size=6).map(lambda text: f"{text}z{text}")


@pytest.mark.parametrize("name", DOCUMENTS)
@given(data=st.data())
def test_typing_gives_what_opening_afresh_would(name, data):
    text = DOCUMENTS[name]
    document = open_document(Path(name), text)
    for _ in range(6):
        start = data.draw(st.integers(len("en,de\n"), len(text)))
        edit = Edit(start, min(start + data.draw(st.integers(0, 9)), len(text)), data.draw(KEYS))
        text, document = apply_edits(text, [edit]), document.after(edit)
        afresh = list(open_document(Path(name), text))
        assert (document.text, list(document)) == (text, afresh)
        assert document.progress() == Counter(segment.state for segment in afresh)
    # However damaged, it can still be written to.
    edits = document.edits(Change(segment, "z", Status.NEEDS_REVIEW) for segment in document)
    assert edits == sorted(edits)


@pytest.mark.parametrize("name", DOCUMENTS)
@given(data=st.data(), target=TARGETS)
def test_writing_a_target_changes_no_other(name, data, target):
    document = open_document(Path(name), DOCUMENTS[name])
    segment = data.draw(st.sampled_from(list(document)))
    expected = [(each.source.text, each.target.text, "") for each in document]
    expected[segment.number] = (segment.source.text, target, "")
    text = apply_edits(document.text, document.edits([Change(segment, target)]))
    reopened = open_document(Path(name), text)
    assert [(each.source.text, each.target.text, each.fault) for each in reopened] == expected


@pytest.mark.parametrize("name", DOCUMENTS)
def test_offsets_map_both_ways(name):
    document = open_document(Path(name), DOCUMENTS[name])
    for segment in document:
        for passage in (segment.source, segment.target):
            for start in range(len(passage.text)):
                span = passage.document_span(start, start + 1)
                assert tuple(map(passage.text_offset, span)) == (start, start + 1)
        if segment.target.exists:
            assert document.segment_at(segment.target.stop) == segment


def test_a_new_header_is_noticed_and_the_old_version_stays():
    old = open_document(Path("a.po"), catalog(PO_ENTRIES * 40))
    start = old.text.index("de\\n")
    new = old.after(Edit(start, start + 2, "fr"))
    assert [str(version.languages.target) for version in (old, new)] == ["de", "fr"]


def test_a_half_typed_table_header_keeps_the_last_good_one():
    document = open_document(Path("a.csv"), "en,de,note\na,b,c\n").after(Edit(4, 5, ""))
    assert [segment.target.text for segment in document] == ["b"]


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_may_be_emptied_and_typed_again(name):
    text = DOCUMENTS[name]
    document = open_document(Path(name), text)
    empty = document.after(Edit(0, len(text), ""))
    assert (len(empty), empty.segment_at(0)) == (0, None)
    assert list(empty.after(Edit(0, 0, text))) == list(document)


def test_an_oversized_document_is_refused():
    with pytest.raises(BkbError, match=r"a\.po: a document over 100 MB"):
        open_document(Path("a.po"), " " * 100_000_001)


@pytest.mark.parametrize(
    ("name", "template", "encoding", "spelt"),
    [
        ("a.po", '\ufeffmsgid "ä"\r\nmsgstr "{}"\r\n', "utf-8", "č"),
        ("a.tsv", "\ufeffä\t{}\r\n", "utf-16-be", "č"),
        (
            "a.xlf",
            "<?xml version='1.0' encoding='latin1'?>"
            + xliff("<trans-unit><source>ä</source><target>{}</target></trans-unit>"),
            "latin-1",
            "&#269;",
        ),
    ],
)
def test_saving_keeps_every_other_byte(tmp_path, name, template, encoding, spelt):
    path = tmp_path / name
    path.write_bytes(template.format("").encode(encoding))
    file = load_document(path)
    write_atomically(path, file.encode(file.document.edits([Change(file.document[0], "č")])))
    assert path.read_bytes() == template.format(spelt).encode(encoding)
    assert list(tmp_path.iterdir()) == [path]


def test_text_that_the_charset_cannot_hold_is_refused(tmp_path):
    path = tmp_path / "a.po"
    path.write_bytes(catalog('msgid "a"\nmsgstr ""\n', charset="latin1").encode())
    file = load_document(path)
    with pytest.raises(BkbError, match="line 8 needs 'č'"):
        file.encode(file.document.edits([Change(file.document[0], "č")]))


def test_undecodable_bytes_are_never_rewritten(tmp_path):
    path = tmp_path / "a.tsv"
    path.write_bytes("a\tb\nä\t\n".encode("latin-1"))
    with pytest.raises(BkbError, match="line 2 is not valid utf-8"):
        load_document(path)
