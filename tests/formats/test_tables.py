import io
import zipfile
from pathlib import Path

import pytest

from bkb.errors import BkbError
from bkb.formats import Glossary, Kind, Status, declared_languages, read_parallel
from tests.formats.helpers import EN_DE, at_cursor, changed, notices, pairs, read, skipped

LID = [("lid, red", "Deckel")]
OFFICE = "http://schemas.openxmlformats.org"


def workbook(**sheets):
    def row(number, cells):
        spelt = (f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in cells)
        return f'<row r="{number}">{"".join(spelt)}</row>'

    relation = f"{OFFICE}/officeDocument/2006/relationships"
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        names = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
        links = "".join(
            f'<Relationship Id="{name}" Type="{relation}/worksheet" Target="{name}.xml"/>'
            for name in sheets
        )
        book = f'<Relationship Id="b" Type="{relation}/officeDocument" Target="xl/workbook.xml"/>'
        archive.writestr("_rels/.rels", f"<Relationships>{book}</Relationships>")
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        archive.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{relation}"><sheets>{names}</sheets></workbook>'
        )
        for name, rows in sheets.items():
            body = "".join(row(number, cells) for number, cells in enumerate(rows, start=1))
            sheet = f"<worksheet><sheetData>{body}</sheetData></worksheet>"
            archive.writestr(f"xl/{name}.xml", sheet)
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", '\ufeff"en","de"\r\n"lid, red",Deckel\r\n'),
        ("a.csv", "lid, red;Deckel"),
        ("a.csv", "sep=;\nMade on;Monday\n;\n\nNote;Deutsch;English (US)\nx;Deckel;lid, red\n;;\n"),
        ("a.csv", 'en, de\n"lid, red", Deckel'),
        ("a.csv", "id|source_text|Target\n7|lid, red|Deckel"),
        ("a.csv", "English;Translation\nlid, red;Deckel"),
        ("a.csv", "fr;de-AT;en\ncouvercle;Deckel;lid, red"),
        ("a.csv", "source;target;fuzzy\nlid, red;Deckel;False\npot;Pott;True"),
        ("a.tsv", "\ufeffen\tde\r\nlid, red\tDeckel".encode("utf-16-le")),
        ("a.tsv", '"en"\t"de"\n"lid, red"\t"Deckel"\n'),
        ("a.tsv", "1\tlid, red\tDeckel"),
        ("a.de-en.tsv", "Deckel\tlid, red\tsome note"),
        ("glossary/words.txt", "# a comment\nlid, red \tDeckel\tsome note"),
    ],
)
def test_tables_as_people_save_them(tmp_path, name, content):
    assert pairs(read(tmp_path / name, content)) == LID


@pytest.mark.parametrize(
    "rows",
    [
        [('"Hi"', '"Hallo"'), ('"No," I said.', '"Nein.')],
        [('"One', "Eins"), ("Two", 'Zwei"')],
        [("to", "zu"), ("English", "Englisch"), ("'-' is minus", "a, b")],
    ],
)
def test_plain_tsv_is_taken_as_it_is(tmp_path, rows):
    assert pairs(read(tmp_path / "a.tsv", "\n".join(map("\t".join, rows)))) == rows


def test_a_bad_row_costs_only_itself(tmp_path):
    reading = read(tmp_path / "a.csv", 'en,de\n"a\r\nb","""c"""\nd, e,f\ng,"h\ni,j\n')
    assert pairs(reading) == [("a\nb", '"c"'), ("i", "j")]
    assert [line for line, _ in skipped(reading)] == [4, 5]


@pytest.mark.parametrize("content", ["\nkey,one,two\nk,lid,Deckel", "\nde,note\nDeckel,red"])
def test_unclear_columns_are_not_guessed(tmp_path, content):
    with pytest.raises(BkbError, match=r"a\.csv: line 2 does not say which columns"):
        read(tmp_path / "a.csv", content)


def test_a_wrong_separator_is_named(tmp_path):
    assert "check the separator" in notices(read(tmp_path / "a.tsv", "lid;Deckel"))[0][1]


def test_a_table_in_other_languages_says_so(tmp_path):
    reading = read(tmp_path / "a.csv", "en,fr\nlid,couvercle")
    assert "other languages (en to fr)" in notices(reading)[0][1]
    assert str(declared_languages(tmp_path / "a.csv").target) == "fr"


@pytest.mark.parametrize(
    ("header", "expected"), [("ID,en,de,fr", ["de", "fr"]), ("en,id", ["id"]), ("id,no,name", [])]
)
def test_an_id_column_is_seldom_indonesian(tmp_path, header, expected):
    (tmp_path / "a.csv").write_text(header)
    assert list(map(str, declared_languages(tmp_path / "a.csv").targets)) == expected


@pytest.mark.parametrize("columns", [("Ours", "theirs"), ("C", "a"), ("3", "1")])
def test_a_glossary_may_name_its_columns(tmp_path, columns):
    content = "Theirs;Note;Ours\nDeckel;x;lid, red"
    reading = read(tmp_path / "a.csv", content, glossary=Glossary(columns=columns))
    assert (pairs(reading)[-1:], reading[-1].kind) == (LID, Kind.TERM)


def test_spreadsheet(tmp_path):
    rows = [["Our words"], [], ["German", "English"], ["Deckel ", "lid, red"]]
    path, data = tmp_path / "a.xlsx", workbook(Cover=[["a", "b"]], Words=rows)
    reading = read(path, data)
    assert (pairs(reading), reading[-1].line) == (LID, 4)
    assert "'Cover'" in notices(reading)[0][1]
    assert str(declared_languages(path).source) == "de"
    assert pairs(read(path, data, glossary=Glossary(sheet="Cover"))) == [("a", "b")]
    with pytest.raises(BkbError, match="Cover, Words"):
        read(path, data, glossary=Glossary(sheet="Terms"))
    with pytest.raises(BkbError, match="damaged"):
        read(path, data[:99])


def test_parallel_files(tmp_path):
    source, target = tmp_path / "a.en", tmp_path / "a.de"
    source.write_bytes("\ufeffa\u2028b\r\n\r\nc\r\n\r\n".encode())
    target.write_bytes(b"x\n\ny")
    assert [unit[:3] for unit in read_parallel(source, target, EN_DE)] == [
        ("a\u2028b", "x", 1),
        ("c", "y", 3),
    ]
    target.write_bytes(b"x\ny")
    with pytest.raises(BkbError, match="has 3 lines"):
        list(read_parallel(source, target, EN_DE))


@pytest.mark.parametrize(
    ("row", "expected"), [("a,$0", '"b, ""c"""'), ('a,"x$0"', 'b, ""c""'), ("a,x$0", "b")]
)
def test_escaping_at_the_cursor(row, expected):
    document, segment, offset = at_cursor(Path("a.csv"), f"en,de\n{row}\n")
    assert document.escape(segment, offset, 'b, "c"') == expected


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.tsv", "a\r\n", 'a\tb;"\r\n'),
        ("a.csv", "en;x;de\na\n", 'en;x;de\na;;"b;"""\n'),
        ("a.csv", "target;source;fuzzy\n;a;\n", 'target;source;fuzzy\n"b;""";a;True\n'),
    ],
)
def test_edits(name, before, after):
    assert changed(Path(name), before, 0, 'b;"', Status.NEEDS_REVIEW) == after
